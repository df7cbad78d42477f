#include "run/real_consumers.hpp"

namespace highwater::cluster {

void RealConsumers::note_sent(const FetchRequest& request, Positions& asked) {
  if (request.full) asked.clear();
  for (const PartitionId id : request.forgotten) asked.erase(id);
  for (const FetchRequest::Partition& each : request.partitions)
    asked[each.partition] = each.offset;
}

void RealConsumers::note_answer(Context& context, NodeId account, BrokerId broker,
                                const Positions& asked, const FetchResponse& response) {
  std::span<const Batch> rest{response.batches.data(), response.batches.size()};
  for (const FetchResponse::Partition& answer : response.partitions) {
    const std::span<const Batch> batches = rest.first(answer.batch_count);
    rest = rest.subspan(answer.batch_count);
    if (answer.error != Error::none) {
      context.observe_for(account, ClientSawError{answer.error, answer.partition, broker});
    } else if (const auto offset = asked.find(answer.partition); offset != asked.end()) {
      move_to(context, account, answer.partition, offset->second);
      read(context, account, answer.partition, batches,
           AbortedFilter{response.aborted_in(answer.partition)});
    }
  }
}

void RealConsumers::move_to(Context& context, NodeId account, PartitionId partition,
                            Offset offset) {
  const auto [position, is_new] = positions_.try_emplace({account, partition}, offset);
  if (is_new || std::exchange(position->second, offset) != offset)
    context.observe_for(account, PositionMoved{.partition = partition, .to = offset});
}

void RealConsumers::read(Context& context, NodeId account, PartitionId partition,
                         std::span<const Batch> batches, AbortedFilter aborted) {
  Offset& position = positions_.at({account, partition});
  for (const Batch& batch : batches) {
    const Offset from = std::max(position, batch.base_offset);
    position = std::max(position, batch.end_offset());
    if (aborted.drops(batch) || !batch.has_records() || position <= from) continue;
    const Batch unread = batch.piece(static_cast<std::int32_t>(from - batch.base_offset),
                                     static_cast<std::int32_t>(position - from));
    context.observe_for(account, RecordsConsumed{partition, from, unread.records, batch.timestamp});
  }
}

}  // namespace highwater::cluster
