// Offsets that are sent in a transaction lie in the log at once, and count from its marker on.
#include <algorithm>

#include "kafka/coordinator/coordinator.hpp"

namespace highwater::group {

// Before KIP-447 the request named no member, so a zombie's offsets were as good as any.
Error Coordinator::admit(const TxnOffsetCommitRequest& request) {
  const GroupId id = request.from.group;
  if (request.from.is_anonymous() || needs_no_member(request.from)) return Error::none;
  if (const auto classic = classic_groups_.find(id); classic != classic_groups_.end())
    return classic->second.check_generation(request.from);
  const auto modern = consumer_groups_.find(id);
  if (modern == consumer_groups_.end() || !modern->second.exists())
    return Error::illegal_generation;
  return modern->second.admit_commit({request.from, request.partitions});
}

void Coordinator::commit(Turn& turn, Caller caller, const TxnOffsetCommitRequest& request) {
  const GroupWrite write{request.from.group, stamped(request.partitions, turn),
                         request.transactor.producer};
  const bool knows_all = write.record_count() == std::ssize(request.partitions);
  Error error = knows_all ? admit(request) : Error::unknown_topic_or_partition;
  if (error == Error::none && !request.partitions.empty()) error = turn.write(write);
  if (error != Error::none || request.partitions.empty()) {
    turn.answer(caller, TxnOffsetCommitResponse{error});
    return;
  }
  replay(write, turn.now(), turn.log_end() - 1);
  turn.answer_commit(caller, write.group, {}, TxnOffsetCommitResponse{});
}

// OffsetMetadataManager.replayEndTransactionMarker. An offset that was stored meanwhile stands.
void Coordinator::end_transaction(const Batch& marker) {
  if (marker.is_hole) return;
  std::erase_if(pending_, [&](const PendingOffsets& each) {
    if (each.producer != marker.producer_id || each.at > marker.base_offset) return false;
    if (marker.kind == Batch::Kind::abort_marker) return true;
    for (const auto& [partition, offset] : each.offsets) {
      CommittedOffset& known = offsets_[each.group][partition];
      if (known.committed_at <= offset.committed_at) known = offset;
    }
    return true;
  });
}

bool Coordinator::is_pending(GroupId group, PartitionId partition) const {
  return std::ranges::any_of(pending_, [&](const PendingOffsets& each) {
    return each.group == group && each.offsets.contains(partition);
  });
}

PartitionSet Coordinator::pending_of(GroupId group) const {
  PartitionSet partitions;
  for (const PendingOffsets& each : pending_) {
    if (each.group != group) continue;
    for (const auto& [partition, offset] : each.offsets) partitions.insert(partition);
  }
  return partitions;
}

}  // namespace highwater::group
