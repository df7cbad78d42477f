// Requests that the active controller serves, and their responses.
#pragma once

#include <optional>
#include <vector>

#include "protocol/errors.hpp"
#include "protocol/metadata.hpp"

namespace highwater {

struct BrokerRegistrationRequest {
  BrokerId broker{};
  IncarnationId incarnation{};
  std::optional<RackId> rack;
  std::optional<BrokerEpoch> previous_epoch;  // from the clean-shutdown marker
};

struct BrokerRegistrationResponse {
  Error error = Error::none;
  BrokerEpoch epoch{};
};

struct BrokerHeartbeatRequest {
  BrokerId broker{};
  BrokerEpoch epoch{};
  MetadataOffset applied_end;  // one past the last record that the broker has applied
  bool want_fence = false;
  bool want_shut_down = false;
};

struct BrokerHeartbeatResponse {
  Error error = Error::none;
  bool is_caught_up = false;
  bool is_fenced = true;
  bool should_shut_down = false;
};

struct AlterPartitionRequest {
  struct Member {
    BrokerId broker{};
    std::optional<BrokerEpoch> epoch;  // none: the leader has not seen it fetch
    bool operator==(const Member&) const = default;
  };
  // A leader always reports itself recovered, so that field is left out.
  struct Partition {
    PartitionId partition{};
    LeaderEpoch leader_epoch{};
    PartitionEpoch partition_epoch{};
    SmallVector<Member, 3> isr;
    bool operator==(const Partition&) const = default;
  };
  BrokerId broker{};
  BrokerEpoch broker_epoch{};
  std::vector<Partition> partitions;
};

struct AlterPartitionResponse {
  struct Partition {
    PartitionId partition{};
    Error error = Error::none;
    LeaderEpoch leader_epoch{};
    PartitionEpoch partition_epoch{};
    BrokerList isr;
  };
  Error error = Error::none;
  std::vector<Partition> partitions;  // in the request's order
};

// A client sends this to any broker, which forwards it.
struct ElectLeadersRequest {
  ElectionType type = ElectionType::preferred;
  std::optional<std::vector<PartitionId>> partitions;  // none: all that need it
};

struct ElectLeadersResponse {
  struct Partition {
    PartitionId partition{};
    Error error = Error::none;
  };
  Error error = Error::none;
  std::vector<Partition> partitions;
};

}  // namespace highwater
