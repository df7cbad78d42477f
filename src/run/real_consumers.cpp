#include "run/real_consumers.hpp"

#include <algorithm>

namespace highwater::cluster {

void RealConsumers::note_sent(const FetchRequest& request, Session& session) {
  if (request.full) session.asked.clear();
  for (const PartitionId id : request.forgotten) session.asked.erase(id);
  for (const FetchRequest::Partition& each : request.partitions) {
    session.asked[each.partition] = each.offset;
    std::vector<Batch>& untaken = session.untaken[each.partition];
    if (!untaken.empty() && untaken.back().end_offset() <= each.offset) untaken.clear();
  }
}

void RealConsumers::note_answer(Context& context, NodeId account, BrokerId broker, Session& session,
                                const FetchResponse& response) {
  const auto& asked = session.asked;
  std::span<const Batch> rest{response.batches.data(), response.batches.size()};
  for (const FetchResponse::Partition& answer : response.partitions) {
    const std::span<const Batch> batches = rest.first(answer.batch_count);
    rest = rest.subspan(answer.batch_count);
    if (answer.error != Error::none) {
      context.observe_for(account, ClientSawError{answer.error, answer.partition, broker});
    } else if (const auto offset = asked.find(answer.partition); offset != asked.end()) {
      move_to(context, account, answer.partition, offset->second);
      std::vector<Batch>& untaken = session.untaken[answer.partition];
      read(context, account, answer.partition, batches, untaken,
           AbortedFilter{response.aborted_in(answer.partition)});
      if (!batches.empty()) untaken.assign(batches.begin(), batches.end());
    }
  }
}

void RealConsumers::move_to(Context& context, NodeId account, PartitionId partition,
                            Offset offset) {
  const auto [position, is_new] = positions_.try_emplace({account, partition}, offset);
  if (is_new || std::exchange(position->second, offset) != offset)
    context.observe_for(account, PositionMoved{.partition = partition, .to = offset});
}

// A client that asks again for what it has just been sent has dropped that, or will drop this.
// kafkajs does so all the time, and its application gets each record once.
void RealConsumers::read(Context& context, NodeId account, PartitionId partition,
                         std::span<const Batch> batches, std::span<const Batch> untaken,
                         AbortedFilter aborted) {
  Offset& position = positions_.at({account, partition});
  for (const Batch& batch : batches) {
    const Offset from = std::max(position, batch.base_offset);
    position = std::max(position, batch.end_offset());
    if (aborted.drops(batch) || !batch.has_records() || position <= from) continue;
    const auto same = std::ranges::lower_bound(untaken, batch.base_offset, {}, &Batch::base_offset);
    if (same != untaken.end() && same->records == batch.records &&
        same->base_offset == batch.base_offset) {
      context.observe_for(account, PositionMoved{.partition = partition, .to = position});
      continue;
    }
    const Batch unread = batch.piece(static_cast<std::int32_t>(from - batch.base_offset),
                                     static_cast<std::int32_t>(position - from));
    context.observe_for(account, RecordsConsumed{partition, from, unread.records, batch.timestamp});
  }
}

}  // namespace highwater::cluster
