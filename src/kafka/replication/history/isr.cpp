// Who was in sync, and what the high watermark waited for.
#include <algorithm>

#include "kafka/replication/history/history.hpp"
#include "kafka/replication/replica_manager.hpp"

namespace highwater::replication::history {
namespace {

// In 0.8 any fetch was a sign of life, and one large burst could put every follower out of sync.
Lag lag_by_messages(const FollowerProgress& follower, const LeaderView& view) {
  const ServerSettings& settings = *view.setup->settings;
  if (follower.log_end != FollowerProgress::unknown &&
      view.log_end - follower.log_end > settings.replica_lag_max_messages)
    return Lag::in_messages;
  const Duration silent = view.now - std::max(follower.last_fetch, follower.last_caught_up);
  return silent <= settings.replica_lag_time_max ? Lag::none : Lag::in_time;
}

// Before 2.1 a silent follower was dropped though it had the whole log.
Lag lag_by_time_alone(const FollowerProgress& follower, const LeaderView& view) {
  const Duration behind = view.now - follower.last_caught_up;
  return behind <= view.setup->settings->replica_lag_time_max ? Lag::none : Lag::in_time;
}

// Before KAFKA-4485 (0.10.2) only a fetch at the log's very end counted, which under steady writes
// may never come.
Instant caught_up_at_end_only(const FollowerProgress& follower, Offset offset,
                              const LeaderView& view) {
  return offset >= view.log_end ? view.now : follower.last_caught_up;
}

Duration check_once_per_lag_time(const ServerSettings& settings) {
  return settings.replica_lag_time_max;
}

// Before KAFKA-15583 (3.7) a partition with fewer replicas than min ISR took no acks=all write.
std::int32_t uncapped_min_isr(std::int32_t min_insync_replicas, std::int32_t /*replicas*/) {
  return min_insync_replicas;
}

// The three below have gained their conditions one by one, and a scenario can take away any.

bool was_isr_eligible(const FollowerProgress& follower, const LeaderView& view) {
  const Rules& rules = view.setup->rules;
  if (rules.bars_inactive_members && !view.metadata->is_active(follower.broker)) return false;
  if (!rules.checks_member_epochs) return true;
  if (follower.broker_epoch == no_broker_epoch) return !rules.has(Fix::unregistered_follower);
  return follower.broker_epoch && view.metadata->has_epoch(follower.broker, *follower.broker_epoch);
}

bool could_join_isr(const Leader& leader, const FollowerProgress& follower,
                    const LeaderView& view) {
  if (view.setup->rules.joins_within_epoch && follower.log_end < leader.epoch_start()) return false;
  return follower.log_end >= view.high_watermark && was_isr_eligible(follower, view);
}

// A leader that wrote its ISR to ZooKeeper itself held the partition's lock meanwhile.
Offset older_high_watermark(const Leader& leader, const LeaderView& view) {
  const Rules& rules = view.setup->rules;
  if ((rules.strict_min_isr && leader.is_under_min_isr()) ||
      (!rules.alter_partition && view.awaits_controller))
    return view.high_watermark;
  const auto is_waited_for = [&](const FollowerProgress& follower) {
    const BrokerId broker = follower.broker;
    if (rules.counts_pending_member ? leader.in_maximal_isr(broker) : leader.in_isr(broker))
      return true;
    return rules.credits_previous_fetch &&
           view.setup->algorithms.lag_of(follower, view) == Lag::none &&
           was_isr_eligible(follower, view);
  };
  Offset lowest = view.log_end;
  for (const FollowerProgress& follower : leader.followers()) {
    if (follower.log_end < lowest && is_waited_for(follower)) lowest = follower.log_end;
  }
  return std::max(lowest, view.high_watermark);
}

// Before KIP-497 (2.7) a refusal released that lock.
bool take_answer_of_zookeeper(Context& context, ReplicaManager& replicas, Partition& partition,
                              const AlterPartitionResponse::Partition& answer) {
  const bool asks_again = take_isr_answer(context, replicas, partition, answer);
  if (answer.error != Error::none && !partition.as_leader()->pending())
    advance_high_watermark(context, replicas, partition);
  return asks_again;
}

}  // namespace

void choose_for_isr(const Rules& rules, Algorithms& algorithms) {
  if (!rules.keeps_idle_follower) algorithms.lag_of = lag_by_time_alone;
  if (!rules.lags_by_time) algorithms.lag_of = lag_by_messages;
  if (!rules.credits_previous_fetch) {
    algorithms.caught_up_at = caught_up_at_end_only;
    algorithms.isr_check_interval = check_once_per_lag_time;
  }
  if (!rules.strict_min_isr) algorithms.effective_min_isr = uncapped_min_isr;
  if (!rules.alter_partition) algorithms.take_isr_answer = take_answer_of_zookeeper;

  const bool has_todays_eligibility = rules.bars_inactive_members && rules.checks_member_epochs;
  if (!has_todays_eligibility || !rules.joins_within_epoch)
    algorithms.may_join_isr = could_join_isr;
  if (!has_todays_eligibility || algorithms.lag_of != lag_of || !rules.credits_previous_fetch ||
      !rules.strict_min_isr || !rules.counts_pending_member || !rules.alter_partition)
    algorithms.next_high_watermark = older_high_watermark;
}

}  // namespace highwater::replication::history
