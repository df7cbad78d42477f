// The steps that a story or a event log is made of.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "kafka/runtime/observation.hpp"

namespace highwater::audit {

// Who held the record at some moment.
struct Copies {
  struct Copy {
    BrokerId broker{};
    bool on_disk = false;  // if not, only in the page cache
  };
  std::vector<Copy> copies;
};

// The controller changed the partition.
struct PartitionChanged {
  std::shared_ptr<const PartitionState> before;
  PartitionRecord record;
  bool by_message_lag = false;  // see IsrProposed
};

// A group has a new generation, or under KIP-848 a new epoch.
struct GenerationBegan {
  GroupId group{};
  Generation generation{};
  std::vector<NodeId> members;
};

// A group's commit for the partition that a story is about.
struct OffsetStored {
  GroupId group{};
  Offset offset;
};

// The moment at which the audit made the finding.
struct Detected {};

struct Moment {
  Instant at;
  NodeId node{};
  std::variant<Fact, PartitionChanged, RegisterBrokerRecord, BrokerChangeRecord, GenerationBegan,
               OffsetStored, Copies, Detected>
      what;
};

// Null unless the moment is an observation of that kind.
template <class Observed>
[[nodiscard]] const Observed* fact_in(const Moment& moment) {
  const auto* fact = std::get_if<Fact>(&moment.what);
  return fact != nullptr ? std::get_if<Observed>(fact) : nullptr;
}

using Story = std::vector<Moment>;

}  // namespace highwater::audit
