// How a follower began with a leader, and what it took from it.
#include "kafka/replication/history/follower.hpp"

#include "kafka/replication/history/history.hpp"

namespace highwater::replication::history {
namespace {

// Before KIP-101 (0.11). It loses committed records if this follower is elected before it has
// fetched them again.
std::optional<FetchState> truncate_to_high_watermark_first(Context& context, Partition& partition,
                                                           bool is_leaving) {
  truncate_to_high_watermark(context, partition);
  if (is_leaving) return std::nullopt;
  return FetchState{.epoch = partition.leader_epoch};
}

// From then until 2.8, in a request of its own: see broker/replica_fetcher_history.cpp.
std::optional<FetchState> ask_for_epoch_end_first(Context& context, Partition& partition,
                                                  bool is_leaving) {
  if (is_leaving) return std::nullopt;
  if (!partition.log.latest_epoch() && !asks_without_epoch(partition.log))
    truncate_to_high_watermark(context, partition);
  return FetchState{.epoch = partition.leader_epoch, .truncating = true};
}

std::optional<LeaderEpoch> no_last_fetched_epoch(const log::Log& /*log*/) {
  return std::nullopt;
}

// Before KIP-320 (2.1) requests named no leader epoch, so neither side noticed a stale one.
template <auto begin>
std::optional<FetchState> unfenced(Context& context, Partition& partition, bool is_leaving) {
  std::optional<FetchState> state = begin(context, partition, is_leaving);
  if (state) state->epoch.reset();
  return state;
}

// A follower whose leader stayed then went on fetching, and did not truncate.
bool restarts_for_new_leader(const Partition& partition, const PartitionState& state) {
  return restarts_following(partition, state) && partition.leader_id() != state.leader;
}

// From KAFKA-7415 (2.0.1) it did if it had missed an epoch, in which another may have led.
bool restarts_after_missed_epoch(const Partition& partition, const PartitionState& state) {
  return restarts_for_new_leader(partition, state) ||
         (partition.leader_epoch && state.leader_epoch > next(*partition.leader_epoch));
}

// Before 0.11 each record stood alone in a log, so a fetch could begin at any of them.
Batch records_from(Offset offset, Batch batch) {
  const std::int64_t dropped = offset - batch.base_offset;
  if (dropped <= 0 || dropped >= batch.records.count) return batch;
  batch.bytes -= static_cast<std::int32_t>(batch.bytes * dropped / batch.records.count);
  batch.base_offset = offset;
  batch.records.first += dropped;
  batch.records.count -= static_cast<std::int32_t>(dropped);
  return batch;
}

std::optional<Batch> missing_records(const Partition& partition, const Batch& batch) {
  return records_from(partition.log.end_offset(), batch);
}

// Later, message.format.version could keep it so.
std::optional<Batch> part_in_either_format(const Partition& partition, const Batch& batch) {
  return batch.old_format ? missing_records(partition, batch) : batch;
}

std::optional<Batch> own_epochs_in_either_format(const Partition& partition, const Batch& batch) {
  return part_to_append(partition, batch) ? part_in_either_format(partition, batch) : std::nullopt;
}

// Before KAFKA-7414 (2.0.1) a follower took this for an unclean election, and would rather halt
// than lose records to one that is not allowed.
void halt_unless_unclean(Context& context, Partition& partition, Offset leader_end) {
  if (partition.log.settings().unclean_leader_election) {
    truncate_to_leader_end(context, partition, leader_end);
  } else {
    context.exit(ExitReason::ahead_of_leader);
  }
}

void choose_beginning(const Rules& rules, Algorithms& algorithms) {
  if (!rules.truncates_by_epoch) {
    algorithms.begin_following = rules.fences_fetches ? truncate_to_high_watermark_first
                                                      : unfenced<truncate_to_high_watermark_first>;
  } else if (!rules.truncates_on_fetch) {
    algorithms.begin_following =
        rules.fences_fetches ? ask_for_epoch_end_first : unfenced<ask_for_epoch_end_first>;
  }
  if (!rules.truncates_on_fetch) algorithms.last_fetched_epoch = no_last_fetched_epoch;
  if (!rules.fences_fetches) {
    algorithms.restarts_following =
        rules.records_empty_epochs ? restarts_after_missed_epoch : restarts_for_new_leader;
  }
}

}  // namespace

// Before KIP-279 (2.0) the leader's offset was taken as it came.
bool truncate_to_epoch_end(Context& context, const BrokerSetup& setup, Partition& partition,
                           const EpochEnd& leaders) {
  const EpochEnd ours =
      setup.rules.finds_common_epoch
          ? setup.algorithms.end_of_epoch(partition.log, leaders.epoch).value_or(leaders)
          : leaders;
  const Divergence divergence = divergence_of(ours, leaders);
  if (divergence.offset < partition.log.end_offset())
    context.observe(DivergenceFound{partition.id, leaders, !divergence.is_final});
  truncate(context, partition, divergence.offset, LogCut::Cause::divergence);
  return divergence.is_final;
}

void choose_for_follower(const Rules& rules, Algorithms& algorithms) {
  choose_beginning(rules, algorithms);
  if (!rules.record_batches) {
    algorithms.part_to_append = missing_records;
  } else if (!rules.skips_later_epochs) {
    algorithms.part_to_append = part_in_either_format;
  } else if (rules.uses_zookeeper()) {
    algorithms.part_to_append = own_epochs_in_either_format;
  }
  if (!rules.truncates_when_ahead) algorithms.truncate_to_leader_end = halt_unless_unclean;
}

}  // namespace highwater::replication::history
