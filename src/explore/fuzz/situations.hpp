// The rare situations that a campaign counts. A clean one says little if it never got near them.
#pragma once

#include <array>
#include <bitset>
#include <boost/container/flat_set.hpp>

#include "run/listener.hpp"

namespace highwater::explore {

enum class Situation : std::uint8_t {
  offline_partition,
  last_replica_standing,
  elr_election,
  last_known_leader_election,
  preferred_election,
  zombie_commit,
  truncation,
  truncation_in_several_rounds,
  out_of_range_follower,
  ineligible_replica,
  stale_isr_proposal,
  controller_failover,
  failover_with_alter_partition,
  supervisor_restart,
  not_enough_replicas,
  offset_not_available,
  producer_epoch_bump,
  consumer_truncation,
  group_at_work,
  session_expiry,
  coordinator_failover,
  commit_failed,
  reassignment_completed,
  reassignment_cancelled,
  election_while_reassigning,
  partition_created,
  transaction_timeout,
  transaction_fenced,
  prepare_loaded,
  commit_in_doubt,
  processor_at_work,
  tombstone_removed,
  marker_removed,
  // From here on, only with several clusters.
  mirror_at_work,
  mirror_restart,
  mirror_without_coordinator,
  translated_offset,
  fail_over,
};

inline constexpr auto situation_names = std::to_array<Named<Situation>>({
    {"partition offline", Situation::offline_partition},
    {"ISR down to the leader", Situation::last_replica_standing},
    {"ELR election", Situation::elr_election},
    {"last-known-leader election", Situation::last_known_leader_election},
    {"preferred election", Situation::preferred_election},
    {"commit by a deposed leader", Situation::zombie_commit},
    {"truncation", Situation::truncation},
    {"truncation in several rounds", Situation::truncation_in_several_rounds},
    {"follower out of range", Situation::out_of_range_follower},
    {"INELIGIBLE_REPLICA", Situation::ineligible_replica},
    {"stale ISR proposal refused", Situation::stale_isr_proposal},
    {"controller failover", Situation::controller_failover},
    {"controller failover with AlterPartition in flight", Situation::failover_with_alter_partition},
    {"restart by the supervisor", Situation::supervisor_restart},
    {"NOT_ENOUGH_REPLICAS", Situation::not_enough_replicas},
    {"OFFSET_NOT_AVAILABLE", Situation::offset_not_available},
    {"producer epoch bump", Situation::producer_epoch_bump},
    {"truncation detected by a consumer", Situation::consumer_truncation},
    {"a group at work", Situation::group_at_work},
    {"group member evicted", Situation::session_expiry},
    {"coordinator failover", Situation::coordinator_failover},
    {"CommitFailedException", Situation::commit_failed},
    {"reassignment completed", Situation::reassignment_completed},
    {"reassignment cancelled", Situation::reassignment_cancelled},
    {"election during a reassignment", Situation::election_while_reassigning},
    {"partition created", Situation::partition_created},
    {"transaction timed out", Situation::transaction_timeout},
    {"transaction aborted for a successor", Situation::transaction_fenced},
    {"prepared transaction taken over", Situation::prepare_loaded},
    {"commit in doubt", Situation::commit_in_doubt},
    {"a processor at work", Situation::processor_at_work},
    {"tombstone removed", Situation::tombstone_removed},
    {"marker removed", Situation::marker_removed},
    {"a mirror at work", Situation::mirror_at_work},
    {"mirror tasks restarted", Situation::mirror_restart},
    {"mirror without a coordinator", Situation::mirror_without_coordinator},
    {"group offset translated", Situation::translated_offset},
    {"client failed over", Situation::fail_over},
});

using Situations = std::bitset<situation_names.size()>;

class SituationWatch {
 public:
  void note(const Observation& observation, const cluster::Cluster& cluster);

  // Those reached since the last call.
  Situations take() { return std::exchange(reached_, {}); }

 private:
  void reach(Situation situation, bool condition = true) {
    if (condition) reached_.set(raw(situation));
  }
  void note(const PartitionRecord& record, const cluster::Cluster& cluster);
  void note(const TransactionChanged& changed);

  Situations reached_;
  // ISR changes that a leader has proposed and the controller has not decided.
  boost::container::flat_set<std::pair<PartitionId, NodeId>> proposals_;
};

}  // namespace highwater::explore
