#include "kafka/replication/fetches.hpp"

#include "kafka/replication/replica_manager.hpp"

namespace highwater::replication {

// Partition.readRecords. A follower names the epoch of its last batch, so that each fetch also
// proves that its log is a prefix of the leader's (KIP-595). The offset of one that diverges says
// nothing of the leader's records (KAFKA-13141).
FetchCheck check_fetch(const Partition& partition, const FetchRequest::Partition& fetch,
                       bool from_replica) {
  const log::Log& log = partition.log;
  if (fetch.topic != no_topic_uuid && fetch.topic != partition.topic_uuid())
    return {Error::unknown_topic_id};
  const Error error = partition.check_leader(fetch.current_leader_epoch);
  const bool reads_from_follower =
      error == Error::not_leader_or_follower && !from_replica && partition.as_follower() != nullptr;
  if (error != Error::none && !reads_from_follower) return {error};
  if (fetch.offset < log.start_offset()) return {Error::offset_out_of_range};
  if (fetch.last_fetched_epoch) {
    const std::optional<EpochEnd> ours = log.end_of(*fetch.last_fetched_epoch);
    if (!ours) return {Error::offset_out_of_range};
    if (ours->epoch < *fetch.last_fetched_epoch || ours->end < fetch.offset)
      return {.diverging_epoch = ours};
  }
  if (fetch.offset > log.end_offset()) return {Error::offset_out_of_range};
  return {.shows_progress = true};
}

std::optional<EpochEnd> end_of_epoch(const log::Log& log, LeaderEpoch epoch) {
  return epoch == undefined_epoch ? std::nullopt : log.end_of(epoch);
}

// Partition.updateFollowerFetchState. A fetch at some offset is the only acknowledgement of what
// lies below it.
Error record_fetch(Context& context, ReplicaManager& replicas, Partition& partition,
                   const FetchRequest::Replica& replica, const FetchRequest::Partition& fetch) {
  const Offset offset = fetch.offset;
  Leader& leader = *partition.as_leader();
  const FollowerProgress* follower = leader.follower(replica.broker);
  if (follower == nullptr) return Error::unknown_leader_epoch;
  if (replicas.algorithms().is_from_old_process(replica, replicas.metadata()))
    return Error::not_leader_or_follower;
  const bool moved = follower->log_end != offset;
  // A straggler from an abandoned connection sets the follower back. The fetches of its live
  // session may be being skipped, and must be looked at to put that right.
  if (offset < follower->log_end) replicas.mark_changed(partition);
  const LeaderView view = replicas.view(context.now(), partition);
  leader.record_fetch(replica, offset, fetch.log_start, view);
  replicas.isr_changes().maybe_expand(context, partition, *follower, view);
  if (moved) advance_high_watermark(context, replicas, partition);
  return Error::none;
}

bool is_from_old_process(const FetchRequest::Replica& replica, const MetadataImage& metadata) {
  const BrokerRegistration* registration = metadata.find(replica.broker);
  return registration != nullptr && !registration->fenced && replica.epoch != no_broker_epoch &&
         registration->epoch > replica.epoch;
}

// Any fetch of a follower outside the ISR may be the one that adds it.
bool may_skip_fetches(const Partition& partition, BrokerId follower, Offset offset) {
  const Leader& leader = *partition.as_leader();
  const FollowerProgress* progress = leader.follower(follower);
  return progress != nullptr && leader.in_isr(follower) && offset == partition.log.end_offset() &&
         progress->log_end == offset;
}

}  // namespace highwater::replication
