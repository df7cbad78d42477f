// A consumer's side of the classic protocol: Kafka's AbstractCoordinator and ConsumerCoordinator.
//
//   unjoined -> joining -> syncing -> stable, and from there to joining or unjoined
//
// Nothing stops a member that has lost its place from reading on, until it next polls.
#pragma once

#include "kafka/client/committer.hpp"
#include "kafka/coordinator/assignors.hpp"

namespace highwater::client {

class ClassicMember {
 public:
  explicit ClassicMember(const GroupSetup& setup)
      : credentials_{.group = setup.id, .instance = setup.instance} {}

  [[nodiscard]] Standing standing() const;
  [[nodiscard]] bool is_stable() const {
    return phase_ == Phase::stable && !must_rejoin_ && !rebalance_;
  }

  // Only here does it join, or take up an assignment. Returns whether it is a member in good order.
  bool poll(const GroupTurn& turn, Committer& committer);
  // The heartbeat thread.
  void keep_alive(const GroupTurn& turn, Instant poll_deadline);
  void on_reply(const GroupTurn& turn, const Reply& reply);
  // Returns the error as the application would meet it.
  Error on_commit_error(const GroupTurn& turn, const Credentials& sender, Error error);
  // A static member goes without a word, so that its partitions wait for it.
  void leave(const GroupTurn& turn);

 private:
  enum class Phase : std::uint8_t { unjoined, joining, syncing, stable };

  // One attempt, from JoinGroup until poll() has seen how it ended.
  struct Rebalance {
    std::optional<JoinGroupResponse> unread;      // the heartbeat thread leaves it for poll()
    std::optional<JoinGroupResponse> to_assign;   // the leader waits for the metadata of all topics
    std::optional<std::uint64_t> stale_metadata;  // and for a later version, if one is due
    std::optional<Error> outcome;
    PartitionSet assignment;
  };

  bool prepare(const GroupTurn& turn, Committer& committer);
  void send_join(const GroupTurn& turn);
  void on_joined(const Reply& reply);
  void begin_sync(const GroupTurn& turn);
  void assign_if_ready(const GroupTurn& turn);
  void keep_only_assigned(const PartitionSet& assigned);
  void on_synced(const Reply& reply);
  void conclude(const GroupTurn& turn, Committer& committer);
  void on_heartbeat(const GroupTurn& turn, Error error);
  bool have_topics_changed(const Metadata& metadata);
  // For UNKNOWN_MEMBER_ID and ILLEGAL_GENERATION.
  void lose_membership(Error error);

  Credentials credentials_;
  Phase phase_ = Phase::unjoined;
  bool must_rejoin_ = true;
  bool must_prepare_ = true;
  std::optional<Rebalance> rebalance_;
  Instant rejoin_at_;
  // StickyAssignor remembers these through an eager rebalance, and even when it is put out.
  PartitionSet last_assignment_;
  Generation last_assigned_in_ = no_generation;

  // On the group's leader: what it has assigned.
  std::vector<group::TopicPartitions> assigned_topics_;
  std::uint64_t metadata_version_ = 0;

  sim::Fifo<Credentials> heartbeats_;  // in flight
  Instant heartbeat_at_;
  Instant last_heard_;
  std::int64_t failed_heartbeats_ = 0;
};

}  // namespace highwater::client
