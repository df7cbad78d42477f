#include "kafka/replication/isr.hpp"

#include <algorithm>

#include "kafka/replication/setup.hpp"

namespace highwater::replication {

// Under steady writes a follower may never fetch at the very end of the log. It then counts as
// having been caught up when it last fetched, provided it now has all that the leader had then.
Instant caught_up_at(const FollowerProgress& follower, Offset offset, const LeaderView& view) {
  if (offset >= view.log_end) return view.now;
  if (offset >= follower.leader_end_at_last_fetch)
    return std::max(follower.last_caught_up, follower.last_fetch);
  return follower.last_caught_up;
}

// ReplicaState.isCaughtUp. One that has the whole log is in sync, however long it has been silent.
Lag lag_of(const FollowerProgress& follower, const LeaderView& view) {
  if (follower.log_end == view.log_end) return Lag::none;
  const Duration behind = view.now - follower.last_caught_up;
  return behind <= view.setup->settings->replica_lag_time_max ? Lag::none : Lag::in_time;
}

// So a follower is dropped after one to one and a half times replica.lag.time.max.ms.
Duration isr_check_interval(const ServerSettings& settings) {
  return settings.replica_lag_time_max / 2;
}

// Partition.isReplicaIsrEligible (KIP-841, KIP-903). Kafka lets a process pass that has yet to
// register, and so has no epoch by which the controller could tell it from its successor.
bool is_isr_eligible(const FollowerProgress& follower, const LeaderView& view) {
  if (!view.metadata->is_active(follower.broker)) return false;
  if (follower.broker_epoch == no_broker_epoch)
    return !view.setup->rules.has(Fix::unregistered_follower);
  return follower.broker_epoch && view.metadata->has_epoch(follower.broker, *follower.broker_epoch);
}

// Partition.isFollowerInSync. A new leader's high watermark can trail what its predecessor
// committed, so reaching it is not enough: the follower must also have everything from before this
// epoch (KAFKA-7128).
bool may_join_isr(const Leader& leader, const FollowerProgress& follower, const LeaderView& view) {
  return follower.log_end >= view.high_watermark && follower.log_end >= leader.epoch_start() &&
         is_isr_eligible(follower, view);
}

// Partition.effectiveMinIsr
std::int32_t effective_min_isr(std::int32_t min_insync_replicas, std::int32_t replicas) {
  return std::min(min_insync_replicas, replicas);
}

}  // namespace highwater::replication
