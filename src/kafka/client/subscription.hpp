// Where a consumer stands in each of its partitions: Kafka's SubscriptionState.
//
//   unassigned -> awaiting_commit -> awaiting_reset -> fetching <-> awaiting_validation
//
// A committed offset skips the reset, and without a group there is none to ask for. The last two
// can fall back to awaiting_reset.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "kafka/client/consumer_setup.hpp"
#include "kafka/client/metadata.hpp"

namespace highwater::client {

class Subscription {
 public:
  enum class State : std::uint8_t {
    unassigned,
    awaiting_commit,
    awaiting_reset,
    awaiting_validation,
    fetching
  };

  struct Partition {
    PartitionId id{};
    State state = State::unassigned;
    bool revoking = false;                 // it is about to go, so no more of it is read
    bool is_ahead = false;                 // the application has had records since the last commit
    TopicUuid topic = no_topic_uuid;       // only with Fix::offset_outlives_topic
    std::optional<Offset> offset;          // the next to read; during a reset, the one given up
    Offset last_reset;                     // where the latest reset took it
    std::optional<LeaderEpoch> epoch;      // of the record before it, if that was read
    std::optional<Leader> leader;          // the last one heard of; it is kept while there is none
    std::optional<BrokerId> read_replica;  // where the leader has sent the consumer (KIP-392)
    Instant read_replica_expires;
    std::uint32_t transitions = 0;

    [[nodiscard]] bool is_fetchable() const { return state == State::fetching && !revoking; }
  };

  // One wait for a reset or a validation. An answer to an earlier wait does not count.
  struct Ticket {
    Slot slot{};
    std::uint32_t transitions = 0;
  };

  explicit Subscription(const ConsumerSetup& setup)
      : policy_(setup.settings.auto_offset_reset),
        in_group_(setup.group.has_value()),
        validates_(setup.settings.client.rules.validates_positions),
        commits_unchanged_(setup.settings.client.rules.commits_unchanged),
        tells_topics_apart_(setup.settings.client.rules.has(Fix::offset_outlives_topic)),
        ignores_policy_(setup.settings.habits.ignores_reset_policy),
        ends_out_of_range_((policy_ == OffsetReset::none && !ignores_policy_) ||
                           (setup.settings.habits.resets_only_in_group && !in_group_)),
        assigned_(setup.assigned) {}

  [[nodiscard]] const BySlot<Partition>& partitions() const { return partitions_; }
  const Partition& operator[](Slot slot) const { return partitions_[slot]; }
  [[nodiscard]] bool is_current(Ticket ticket) const {
    return partitions_[ticket.slot].transitions == ticket.transitions;
  }
  // Of a partition that awaits a reset: its position stays, unless the log now starts after it.
  [[nodiscard]] bool keeps_position(Slot slot) const {
    return ignores_policy_ && partitions_[slot].offset;
  }
  // An exception has reached the application, and the process is ending.
  [[nodiscard]] bool has_thrown() const { return thrown_; }

  // Takes note of new leaders. Without a group, it takes up the partitions that have appeared.
  void follow(Context& context, const Metadata& metadata) {
    if (metadata.version() != metadata_version_) review(context, metadata);
  }

  [[nodiscard]] const PartitionSet& assignment() const { return assignment_; }
  // Those that it had before keep their positions.
  void assign(Context& context, Metadata& metadata, PartitionSet partitions);
  void begin_revoking(const PartitionSet& kept);
  void forget_positions();
  // SubscriptionState.allConsumed: what a commit would store.
  [[nodiscard]] CommittedOffsets positions() const;
  void note_stored(const Metadata& metadata, const CommittedOffsets& offsets);
  [[nodiscard]] std::vector<Ticket> awaiting_commits();
  // Whether it has been assigned a partition that its metadata lacks.
  [[nodiscard]] bool is_ahead_of_metadata() const { return is_ahead_of_metadata_; }
  void complete_commit_lookup(Context& context, Metadata& metadata, Slot slot,
                              const CommittedOffset* committed);

  void set_read_replica(Slot slot, std::optional<BrokerId> replica, Instant expires = never);
  // The process ends, with an exception that the application does not catch.
  void throw_to_application(Context& context, std::optional<ClientSawError> unreported = {});

  void advance(Slot slot, Offset offset, std::optional<LeaderEpoch> epoch);
  void out_of_range(Context& context, Slot slot);
  void complete_reset(Context& context, Slot slot, Offset offset, std::optional<Leader> leader);
  void complete_validation(Context& context, Slot slot, std::optional<EpochEnd> end);

  // Since the last call: the waits that have begun, and the partitions that have changed state.
  std::vector<Ticket> take_tickets() { return std::exchange(tickets_, {}); }
  std::vector<Slot> take_changes() { return std::exchange(changes_, {}); }

 private:
  void review(Context& context, const Metadata& metadata);
  void take_up(Context& context, Slot slot);
  void follow_topic(Slot slot, TopicUuid topic);
  void enter(Slot slot, State state);
  void reset_without_commit(Context& context, Slot slot);

  OffsetReset policy_;
  bool in_group_;
  bool validates_;
  bool commits_unchanged_;
  bool tells_topics_apart_;
  bool ignores_policy_;
  bool ends_out_of_range_;
  std::optional<StartingOffsets> assigned_;
  PartitionSet assignment_;  // some may have no slot yet
  BySlot<Partition> partitions_;
  std::vector<Ticket> tickets_;
  std::vector<Slot> changes_;
  std::uint64_t metadata_version_ = 0;
  bool may_await_commits_ = false;
  bool is_ahead_of_metadata_ = false;
  bool thrown_ = false;
};

}  // namespace highwater::client
