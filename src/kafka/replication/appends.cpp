#include "kafka/replication/appends.hpp"

#include <algorithm>

#include "kafka/replication/replica_manager.hpp"

namespace highwater::replication {
namespace {

void take_offsets(Context& context, Partition& partition, const FetchResponse::Partition& told) {
  log::Log& log = partition.log;
  move_high_watermark(context, partition, told.high_watermark);
  const Offset start = log.start_offset();
  log.raise_start_offset(told.log_start);
  if (log.start_offset() != start) context.observe(LogStartMoved{partition.id, log.start_offset()});
  partition.as_follower()->all_in_sync = told.all_in_sync;
  partition.as_follower()->lag = std::max<std::int64_t>(told.high_watermark - log.end_offset(), 0);
}

// Partition.appendRecordsToFollowerOrFutureReplica. After delete_records a log can end in the
// middle of one of the leader's batches. Kafka lets only an empty one start again with that batch.
bool may_start_again(const ReplicaManager& replicas, const log::Log& log,
                     const FetchResponse::Partition& told) {
  return log.start_offset() == log.end_offset() ||
         (replicas.setup().rules.has(Fix::follower_ends_within_batch) &&
          told.log_start >= log.end_offset());
}

}  // namespace

// Partition.appendRecordsToLeader. A produce request names no leader epoch: a deposed leader that
// has not heard takes it.
log::AppendResult append_as_leader(Context& context, Partition& partition, const Batch& batch,
                                   Acks acks, std::optional<log::VerificationGuard> guard) {
  const Leader* leader = partition.as_leader();
  if (leader == nullptr) return {.error = Error::not_leader_or_follower};
  if (acks == Acks::all && leader->is_under_min_isr()) return {.error = Error::not_enough_replicas};
  const log::AppendResult result =
      partition.log.append_as_leader(context, batch, *partition.leader_epoch, guard);
  if (context.wants_detail() && result.error == Error::none && !result.is_duplicate) {
    context.observe(BatchAppended{partition.id, true, partition.log.stored().batches.back().batch});
  }
  return result;
}

// ReplicaFetcherThread.processPartitionData
Copied append_as_follower(Context& context, const ReplicaManager& replicas, Partition& partition,
                          const FetchResponse::Partition& told, std::span<const Batch> batches) {
  HW_ASSERT(partition.as_follower() != nullptr);
  log::Log& log = partition.log;
  log::DiskWork work;
  for (const Batch& fetched : batches) {
    const std::optional<Batch> batch = replicas.algorithms().part_to_append(partition, fetched);
    if (!batch) break;
    if (batch->base_offset < log.end_offset() && may_start_again(replicas, log, told))
      restart_log_at(context, partition, batch->base_offset);
    if (batch->base_offset < log.end_offset()) return {.fits = false};
    const log::AppendResult result = log.append_as_follower(context, *batch);
    if (result.error != Error::none) return {.met_io_error = true};
    work = {.throttled = work.throttled || result.work.throttled,
            .flush = result.work.flush,  // one that is due stays so until it is started
            .rolled = work.rolled || result.work.rolled};
    if (context.wants_detail()) context.observe(BatchAppended{partition.id, false, *batch});
  }
  take_offsets(context, partition, told);
  return {.work = work};
}

// A fetch is checked when it arrives, and read again when it is answered. By then its leader may
// have truncated, and hold batches of a later epoch at that offset (KAFKA-18723).
std::optional<Batch> part_to_append(const Partition& partition, const Batch& batch) {
  if (batch.leader_epoch > partition.leader_epoch) return std::nullopt;
  return batch;
}

}  // namespace highwater::replication
