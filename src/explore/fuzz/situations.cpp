#include "explore/fuzz/situations.hpp"

#include "run/cluster.hpp"

namespace highwater::explore {
namespace {

template <class Set, class Predicate>
void erase_where(Set& set, Predicate unwanted) {
  for (auto each = set.begin(); each != set.end();)
    each = unwanted(*each) ? set.erase(each) : std::next(each);
}

}  // namespace

void SituationWatch::note(const Observation& observation, const cluster::Cluster& cluster) {
  using enum Situation;
  const NodeId node = observation.node;
  std::visit(
      Overloaded{
          [&](const MetadataCommitted& committed) {
            committed.entry.for_each<PartitionRecord>(
                [&](const PartitionRecord& changed) { note(changed, cluster); });
          },
          [&](const HighWatermarkMoved& moved) {
            reach(zombie_commit,
                  moved.leads && moved.epoch < cluster.partition(moved.partition).leader_epoch);
          },
          [&](const LogCut& cut) {
            reach(truncation, cut.cause <= LogCut::Cause::unconfirmed);
            reach(out_of_range_follower, cut.cause == LogCut::Cause::out_of_range);
          },
          [&](const DivergenceFound& found) {
            reach(truncation_in_several_rounds, found.needs_another_round);
          },
          [&](const IsrProposed& proposed) { proposals_.emplace(proposed.partition, node); },
          [&](const IsrProposalRefused& refused) {
            reach(refused.error == Error::ineligible_replica ? ineligible_replica
                                                             : stale_isr_proposal);
            proposals_.erase({refused.partition, node});
          },
          [&](const RoleChanged& changed) { proposals_.erase({changed.partition, node}); },
          [&](const ProcessEnded&) {
            erase_where(proposals_, [node](const auto& each) { return each.second == node; });
          },
          [&](const ProcessStarted& started) { reach(supervisor_restart, started.by_supervisor); },
          [&](const ControllerActivated&) {
            reach(controller_failover, observation.at > time_zero);
            reach(failover_with_alter_partition, !proposals_.empty());
          },
          [&](const ClientSawError& seen) {
            reach(not_enough_replicas, seen.error == Error::not_enough_replicas);
            reach(offset_not_available, seen.error == Error::offset_not_available);
            reach(commit_failed, seen.error == Error::commit_failed);
          },
          [&](const RecordsConsumed&) {
            reach(group_at_work, cluster.layout().node(node).group.has_value());
          },
          [&](const GroupEvent& event) {
            reach(session_expiry, event.kind == GroupEvent::Kind::session_expired);
            reach(coordinator_failover, event.kind == GroupEvent::Kind::coordinator_loaded);
          },
          [&](const ProducerEpochBumped&) { reach(producer_epoch_bump); },
          [&](const PositionMoved& moved) {
            reach(consumer_truncation, moved.cause == PositionMoved::Cause::truncation);
          },
          [&](const TransactionChanged& changed) { note(changed); },
          [&](const TransactionEnded& ended) {
            reach(commit_in_doubt, ended.outcome == TransactionEnded::Outcome::in_doubt);
          },
          [&](const RecordsProcessed&) { reach(processor_at_work); },
          [&](const LogCleaned& cleaned) {
            reach(tombstone_removed, cleaned.tombstones > 0);
            reach(marker_removed, cleaned.markers > 0);
          },
          [&](const RecordsMirrored&) { reach(mirror_at_work); },
          [&](const MirrorEvent& event) {
            reach(mirror_restart,
                  event.kind == MirrorEvent::Kind::tasks_started && observation.at > time_zero);
            reach(mirror_without_coordinator, event.kind == MirrorEvent::Kind::tasks_revoked);
          },
          [&](const GroupOffsetSynced&) { reach(translated_offset); },
          [&](const FailedOver&) { reach(fail_over); },
          [](const auto&) {},
      },
      observation.fact);
}

void SituationWatch::note(const PartitionRecord& record, const cluster::Cluster& cluster) {
  using enum Situation;
  using Trigger = ChangeReason::Trigger;
  const PartitionState& state = *record.state;
  const ChangeReason& reason = record.reason;
  const std::vector<cluster::Change>& history = cluster.event_log.history(record.partition);
  const bool was_reassigning =
      history.size() > 1 && history[history.size() - 2].state->is_reassigning();
  reach(partition_created, reason.trigger == Trigger::created);
  reach(reassignment_cancelled, reason.trigger == Trigger::reassignment_cancelled);
  reach(reassignment_completed, was_reassigning && !state.is_reassigning() &&
                                    reason.trigger != Trigger::reassignment_cancelled);
  reach(election_while_reassigning, state.is_reassigning() && reason.elected_from);
  reach(offline_partition, !state.leader);
  reach(last_replica_standing, state.leader && state.isr.size() == 1 && state.replicas.size() > 1);
  reach(elr_election, reason.elected_from == ElectedFrom::elr);
  reach(last_known_leader_election, reason.elected_from == ElectedFrom::last_known_leader);
  reach(preferred_election, reason.trigger == Trigger::preferred_rebalance ||
                                reason.trigger == Trigger::preferred_request);
  erase_where(proposals_, [&](const auto& each) { return each.first == record.partition; });
}

void SituationWatch::note(const TransactionChanged& changed) {
  using enum TransactionChanged::Cause;
  if (changed.state != TransactionState::prepare_commit &&
      changed.state != TransactionState::prepare_abort)
    return;
  reach(Situation::transaction_timeout, changed.cause == timeout);
  reach(Situation::transaction_fenced, changed.cause == successor);
  reach(Situation::prepare_loaded, changed.cause >= loaded);
}

}  // namespace highwater::explore
