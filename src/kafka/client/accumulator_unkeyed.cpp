// Which partition a record without a key is appended to.
#include <algorithm>

#include "kafka/client/accumulator.hpp"
#include "kafka/client/partitioner.hpp"

namespace highwater::client {
namespace {

// librdkafka's sticky.partitioning.linger.ms
constexpr Duration sticky_moment = 10ms;

}  // namespace

std::int64_t Accumulator::append_unkeyed(Context& context, const TopicView& topic,
                                         std::int64_t count, Instant offered_at) {
  const Rules& rules = settings_.client.rules;
  const Unkeyed habit = settings_.habits.unkeyed;
  if (habit == Unkeyed::to_one_for_64_kib) return append_sticky(context, topic, count, offered_at);
  if (habit == Unkeyed::as_in_its_release && rules.sticky_partitioner) {
    return rules.sticks_by_bytes ? append_sticky(context, topic, count, offered_at)
                                 : append_sticky_by_batch(context, topic, count, offered_at);
  }
  if (!has_memory()) return 0;
  const bool takes_all = habit == Unkeyed::to_one_for_a_moment;
  return append_to(context, next_partition(context, topic), takes_all ? count : 1, offered_at);
}

Slot Accumulator::next_partition(Context& context, const TopicView& topic) {
  TopicState& state = topics_[topic.id];
  switch (settings_.habits.unkeyed) {
    case Unkeyed::to_any_available: return another_partition(topic, {}, context.random());
    case Unkeyed::to_one_for_a_moment:
      if (!state.sticky || state.sticks_until <= context.now()) {
        state.sticky = another_partition(topic, {}, context.random());
        state.sticks_until = context.now() + sticky_moment;
      }
      return *state.sticky;
    case Unkeyed::in_turn_even_if_leaderless:
      state.turn = state.turn ? *state.turn + 1 : 0;
      return topic.partitions[*state.turn % topic.partitions.size()];
    default: return next_in_turn(topic, state.turn, context.random());
  }
}

// Its records take the next numbers there, so no open batch can go on from its own.
void Accumulator::place_anew(Context& context, const TopicView& topic, BatchId id) {
  const Slot slot = next_partition(context, topic);
  ProducerBatch& batch = batches_[id];
  if (slot == batch.slot) return;
  use(slot);
  Queue& queue = queues_[slot];
  if (!queue.fresh.empty()) batches_[queue.fresh.back()].full = true;
  const std::int64_t earlier = std::exchange(batch.wire.records.first, queue.next_record);
  queue.next_record += batch.count();
  context.observe(RecordsRenumbered{queue.id, batch.wire.records, earlier, partition_of(id)});
  batch.slot = slot;
}

// KafkaProducer.doSend under KIP-480. It moves on whenever a record finds no open batch, so a slow
// producer changes partition with every record.
std::int64_t Accumulator::append_sticky_by_batch(Context& context, const TopicView& topic,
                                                 std::int64_t count, Instant offered_at) {
  std::optional<Slot>& sticky = topics_[topic.id].sticky;
  if (sticky) {
    const Appended appended = extend_batch(context.now(), *sticky, count, unlimited, offered_at);
    if (appended.records > 0) return appended.records;
  }
  const Slot slot = sticky.emplace(another_partition(topic, sticky, context.random()));
  return append_to(context, slot, count, offered_at);
}

// RecordAccumulator.append. The partitioner moves on after batch.size bytes, but waits for the open
// batch to fill or leave, up to twice that.
std::int64_t Accumulator::append_sticky(Context& context, const TopicView& topic,
                                        std::int64_t count, Instant offered_at) {
  TopicState& state = topics_[topic.id];
  const Bytes share =
      settings_.habits.unkeyed == Unkeyed::to_one_for_64_kib
          ? Bytes{64} * 1024
          : std::clamp<Bytes>(settings_.batch_size, 1, sizes_[state.shape].buffer());
  const auto should_switch = [&] {
    return !state.sticky || state.sticky_bytes >= 2 * share ||
           (state.sticky_bytes >= share && all_batches_full(*state.sticky));
  };
  for (;;) {
    if (should_switch()) switch_partition(context, topic, state);
    const Slot slot = state.sticky.value_or(Slot{});
    use(slot);
    const Bytes budget = 2 * share - state.sticky_bytes;
    Appended appended = extend_batch(context.now(), slot, count, budget, offered_at);
    if (appended.records == 0) {
      if (!has_memory()) return 0;
      if (should_switch()) continue;
      appended = start_batch(context, slot, offered_at);
    }
    state.sticky_bytes += appended.bytes;
    if (should_switch()) switch_partition(context, topic, state);
    return appended.records;
  }
}

void Accumulator::switch_partition(Context& context, const TopicView& topic, TopicState& state) {
  SmallVector<QueueLength, 16> lengths;
  // RecordAccumulator.partitionReady weighs queues only once every partition has had one.
  if (settings_.adaptive_partitioning && state.used_partitions >= topic.partitions.size()) {
    for (const auto& [leader, backlog] : backlogs_) {
      for (const Slot slot : backlog.slots) {
        const Queue& queue = queues_[slot];
        if (queue.topic == topic.id) lengths.push_back({slot, std::ssize(queue)});
      }
    }
    std::ranges::sort(lengths, {}, &QueueLength::slot);
  }
  state.sticky = next_sticky_partition(topic, {lengths.data(), lengths.size()}, context.random());
  state.sticky_bytes = 0;
}

}  // namespace highwater::client
