// Where a consumer stands in each of its partitions: Kafka's SubscriptionState.
//
//   awaiting_reset -> fetching <-> awaiting_validation, and from those two to awaiting_reset
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "client/metadata.hpp"

namespace highwater::client {

class Subscription {
 public:
  enum class State : std::uint8_t { awaiting_reset, awaiting_validation, fetching };

  struct Partition {
    PartitionId id{};
    State state = State::awaiting_reset;
    std::optional<Offset> offset;      // the next to read; during a reset, the one given up
    std::optional<LeaderEpoch> epoch;  // of the record before it, if that was read
    std::optional<Leader> leader;      // the last one heard of; it is kept while there is none
    std::uint32_t transitions = 0;
  };

  // One wait for a reset or a validation. An answer to an earlier wait does not count.
  struct Ticket {
    Slot slot{};
    std::uint32_t transitions = 0;
  };

  explicit Subscription(OffsetReset policy) : policy_(policy) {}

  [[nodiscard]] const BySlot<Partition>& partitions() const { return partitions_; }
  const Partition& operator[](Slot slot) const { return partitions_[slot]; }
  [[nodiscard]] bool is_current(Ticket ticket) const {
    return partitions_[ticket.slot].transitions == ticket.transitions;
  }
  // An exception has reached the application, and the process is ending.
  [[nodiscard]] bool has_thrown() const { return thrown_; }

  // Assigns every partition that the metadata knows, and takes note of new leaders.
  void follow(Context& context, const Metadata& metadata) {
    if (metadata.version() != metadata_version_) review(context, metadata);
  }
  void assign(Slot slot, PartitionId id);
  void advance(Slot slot, Offset offset, LeaderEpoch epoch);
  void out_of_range(Context& context, Slot slot);
  void complete_reset(Context& context, Slot slot, Offset offset, std::optional<Leader> leader);
  void complete_validation(Context& context, Slot slot, std::optional<EpochEnd> end);

  // Since the last call: the waits that have begun, and the partitions that have changed state.
  std::vector<Ticket> take_tickets() { return std::exchange(tickets_, {}); }
  std::vector<Slot> take_changes() { return std::exchange(changes_, {}); }

 private:
  void review(Context& context, const Metadata& metadata);
  void enter(Slot slot, State state);
  void throw_to_application(Context& context);

  OffsetReset policy_;
  BySlot<Partition> partitions_;
  std::vector<Ticket> tickets_;
  std::vector<Slot> changes_;
  std::uint64_t metadata_version_ = 0;
  bool thrown_ = false;
};

}  // namespace highwater::client
