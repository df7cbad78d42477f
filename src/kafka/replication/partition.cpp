#include "kafka/replication/partition.hpp"

#include <algorithm>

namespace highwater::broker {
namespace {

template <class Cut>
void cut_and_report(Context& context, Partition& partition, LogCut::Cause cause, Cut cut) {
  const Offset high_watermark = partition.log.high_watermark();
  const Offset end = partition.log.end_offset();
  std::vector<Batch> removed = cut();
  if (removed.empty() && partition.log.end_offset() == end) return;
  context.observe(
      LogCut{.partition = partition.id,
             .cause = cause,
             .leader = partition.leader,
             .to = partition.log.end_offset(),
             .high_watermark = high_watermark,
             .removed = std::make_shared<const std::vector<Batch>>(std::move(removed))});
}

}  // namespace

Error Partition::check_leader(std::optional<LeaderEpoch> current_leader_epoch) const {
  if (current_leader_epoch && leader_epoch && current_leader_epoch != leader_epoch) {
    return current_leader_epoch < leader_epoch ? Error::fenced_leader_epoch
                                               : Error::unknown_leader_epoch;
  }
  return leadership ? Error::none : Error::not_leader_or_follower;
}

// Partition.readRecords. A follower names the epoch of its last batch, so that each fetch also
// proves that its log is a prefix of the leader's (KIP-595).
FetchCheck Partition::check_fetch(const FetchRequest::Partition& fetch, bool from_replica,
                                  const Rules& rules) const {
  const Error error = check_leader(fetch.current_leader_epoch);
  // A consumer may read from a follower (KIP-392).
  const bool may_follow = error == Error::not_leader_or_follower && !from_replica && leader_epoch &&
                          rules.follower_reads;
  if (error != Error::none && !may_follow) return {error};
  if (fetch.offset < log.start_offset()) return {Error::offset_out_of_range};
  if (fetch.last_fetched_epoch) {
    const std::optional<EpochEnd> ours = log.end_of(*fetch.last_fetched_epoch);
    if (!ours) return {Error::offset_out_of_range};
    if (ours->epoch < *fetch.last_fetched_epoch || ours->end < fetch.offset) {
      return {.diverging_epoch = ours};
    }
  }
  return {fetch.offset > log.end_offset() ? Error::offset_out_of_range : Error::none};
}

// Before KAFKA-7415 the cache had no answer for an epoch older than its first.
std::optional<EpochEnd> Partition::end_of(LeaderEpoch epoch, const Rules& rules) const {
  if (epoch == undefined_epoch) return std::nullopt;
  if (!rules.records_empty_epochs && epoch < log.stored().epochs.earliest()) return std::nullopt;
  return log.end_of(epoch);
}

// From KAFKA-7415 it does truncate if it has missed an epoch, in which another may have led.
bool Partition::misses_nothing_by(const PartitionState& state, const Rules& rules) const {
  if (rules.fences_fetches || !leader || leader != state.leader) return false;
  return !rules.records_empty_epochs || state.leader_epoch <= next(*leader_epoch);
}

// Partition.checkEnoughReplicasReachOffset.
std::optional<Error> Partition::check_replicated(Offset end) const {
  if (!leadership) return Error::not_leader_or_follower;
  if (log.high_watermark() < end) return std::nullopt;
  return leadership->is_maximal_isr_under_min() ? Error::not_enough_replicas_after_append
                                                : Error::none;
}

void Partition::move_high_watermark(Context& context, Offset offset) {
  const Offset before = log.high_watermark();
  log.set_high_watermark(offset);
  if (log.high_watermark() == before) return;
  context.observe(HighWatermarkMoved{id, leader_epoch.value_or(LeaderEpoch{}),
                                     leadership.has_value(), log.high_watermark()});
}

void Partition::raise_log_start(Context& context, Offset offset) {
  const Offset before = log.start_offset();
  log.raise_start_offset(offset);
  if (log.start_offset() != before) context.observe(LogStartMoved{id, log.start_offset()});
}

void Partition::truncate_to(Context& context, Offset offset, LogCut::Cause cause) {
  cut_and_report(context, *this, cause, [&] { return log.truncate_to(context, offset); });
}

// A follower's high watermark trails its leader's, so this can drop records that are committed.
void Partition::truncate_to_high_watermark(Context& context) {
  truncate_to(context, log.high_watermark(), LogCut::Cause::unconfirmed);
}

void Partition::restart_log_at(Context& context, Offset offset) {
  cut_and_report(context, *this, LogCut::Cause::out_of_range,
                 [&] { return log.truncate_fully_and_start_at(context, offset); });
}

void Partition::delete_log(Context& context) {
  cut_and_report(context, *this, LogCut::Cause::removed,
                 [&] { return log.truncate_fully_and_start_at(context, Offset{}); });
  *this = {
      .id = id, .place = place, .log = log::Log::create(context, log.settings()), .removed = true};
}

// AbstractFetcherThread.getOffsetTruncationState. If this replica never saw the leader's epoch,
// it cuts back to the end of an earlier one, and the next fetch asks about that (KIP-279).
bool Partition::truncate_diverging(Context& context, const EpochEnd& leaders, const Rules& rules) {
  const EpochEnd ours =
      rules.finds_common_epoch ? end_of(leaders.epoch, rules).value_or(leaders) : leaders;
  const bool knows_epoch = ours.epoch == leaders.epoch;
  const Offset offset = knows_epoch ? std::min(ours.end, leaders.end) : ours.end;
  if (rules.truncates_on_fetch || offset < log.end_offset())
    context.observe(DivergenceFound{id, leaders, !knows_epoch});
  truncate_to(context, offset, LogCut::Cause::divergence);
  return knows_epoch;
}

}  // namespace highwater::broker
