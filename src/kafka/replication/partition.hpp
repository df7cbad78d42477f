// A broker's replica of one partition: its log, and the role that it believes it has.
#pragma once

#include <optional>
#include <variant>

#include "kafka/log/log.hpp"
#include "kafka/replication/leader.hpp"

namespace highwater::replication {

// Its log is open, and no controller has said what to do with it.
struct Unassigned {};

struct Follower {
  std::optional<BrokerId> leader;  // none while the partition is offline
  // How far short of the leader's high watermark its last fetch left it. None before the first.
  std::optional<std::int64_t> lag;
  bool has_readers = false;  // a consumer has fetched from it
  bool all_in_sync = false;  // as its leader last said
};

// It is no replica any more, and this only keeps its place in the broker's list.
struct Removed {};

// Its log directory has failed. The files stay, for a later process.
struct Offline {};

// A new log is Unassigned, and roles.cpp makes every change from there:
//
//   any -> Leader     become_leader
//   any -> Follower   become_follower
//   any -> Removed    remove_replica
//   any -> Offline    take_offline, which nothing undoes
using Role = std::variant<Unassigned, Follower, Leader, Removed, Offline>;

// Kafka's Partition.
struct Partition {
  PartitionId id{};
  TopicPartition place;
  log::Log log;
  Role role;
  std::optional<LeaderEpoch> leader_epoch;  // none until it has a role
  PartitionEpoch partition_epoch{};
  Instant first_role_at;  // for history/
  bool leader_throttled = false;
  bool follower_throttled = false;

  // Null in any other role.
  Leader* as_leader() { return std::get_if<Leader>(&role); }
  [[nodiscard]] const Leader* as_leader() const { return std::get_if<Leader>(&role); }
  Follower* as_follower() { return std::get_if<Follower>(&role); }
  [[nodiscard]] const Follower* as_follower() const { return std::get_if<Follower>(&role); }

  [[nodiscard]] bool leads() const { return std::holds_alternative<Leader>(role); }
  [[nodiscard]] bool is_removed() const { return std::holds_alternative<Removed>(role); }
  [[nodiscard]] bool is_offline() const { return std::holds_alternative<Offline>(role); }
  [[nodiscard]] TopicUuid topic_uuid() const { return log.stored().topic; }
  // Who it takes to be the leader, which may be its own broker.
  [[nodiscard]] std::optional<BrokerId> leader_id() const;

  // Whether this replica leads, in the epoch that the request names if it names one (KIP-320).
  [[nodiscard]] Error check_leader(std::optional<LeaderEpoch> current_leader_epoch) const {
    if (current_leader_epoch && leader_epoch && current_leader_epoch != leader_epoch) {
      return current_leader_epoch < leader_epoch ? Error::fenced_leader_epoch
                                                 : Error::unknown_leader_epoch;
    }
    return leads() ? Error::none : Error::not_leader_or_follower;
  }
};

}  // namespace highwater::replication
