#include "apps/mirror/copy_task.hpp"

#include <algorithm>

namespace highwater::mirror {
namespace {

// MirrorSourceConnector.taskConfigs deals them round-robin.
std::vector<CopiedPartition> share_of(std::span<const CopiedPartition> partitions,
                                      std::size_t index, std::size_t count) {
  std::vector<CopiedPartition> share;
  for (; index < partitions.size(); index += count) share.push_back(partitions[index]);
  return share;
}

Lane task_lane(std::size_t place, SiteId site) {
  return {static_cast<sim::LaneId>(raw(Role::first_task) + place), site};
}

std::optional<Offset> next_after(const StoredPositions& stored, PartitionId source) {
  const auto last = stored.find(source);
  return last != stored.end() ? std::optional{last->second + 1} : std::nullopt;
}

client::Consumer consumer_for(const MirrorSetup& setup, std::span<const CopiedPartition> share,
                              const StoredPositions& stored) {
  client::ConsumerSetup own{.bootstrap = setup.source.admin.bootstrap, .settings = setup.consumer};
  own.assigned.emplace();
  for (const CopiedPartition& each : share) {
    const TopicId topic = setup.topics[each.topic].source;
    if (own.topics.empty() || own.topics.back() != topic) own.topics.push_back(topic);
    const std::optional<Offset> next = next_after(stored, each.source);
    own.assigned->emplace(each.source,
                          setup.rules.begins_by_reset ? next : next.value_or(Offset{}));
  }
  return client::Consumer{std::make_shared<const client::ConsumerSetup>(std::move(own))};
}

client::Producer producer_for(const Turn& turn, std::span<const CopiedPartition> share,
                              std::size_t task) {
  boost::container::flat_map<TopicId, client::RecordShape> shapes;
  for (const CopiedPartition& each : share)
    shapes.emplace(turn.setup.topics[each.topic].remote, turn.setup.topics[each.topic].shape);
  ProducerSettings settings = turn.setup.producer;
  if (turn.settings().is_exactly_once) {
    settings.transactional_id = turn.setup.transactional_ids[task];
    shapes.emplace(turn.setup.offsets.topic, own_record_shape);
  }
  TopicList topics;
  for (const auto& [topic, shape] : shapes) topics.push_back(topic);
  client::Producer producer{turn.setup.target.admin.bootstrap, topics, {}, settings, turn.written};
  for (const auto& [topic, shape] : shapes) producer.set_shape(topic, shape);
  return producer;
}

}  // namespace

CopyTask::CopyTask(const Turn& turn, std::span<const CopiedPartition> partitions, std::size_t index,
                   std::size_t count)
    : share_(share_of(partitions, index, count)),
      consumer_{task_lane(2 * index, turn.setup.source.site), consumer_for(turn.setup, {}, {})},
      producer_{task_lane(2 * index + 1, turn.setup.target.site),
                producer_for(turn, share_, index)},
      syncs_(count) {}

void CopyTask::begin(const Turn& turn, const StoredPositions& stored) {
  consumer_.client = consumer_for(turn.setup, share_, stored);
  is_polling_ = !has_failed_;
  for (const CopiedPartition& each : share_) {
    Partition& partition =
        partitions_[each.source] = {each.remote, next_after(stored, each.source)};
    // With the fix, a task stores where it begins, and an established one did so long ago.
    if (!partition.expected && turn.setup.is_established &&
        turn.setup.consumer.auto_offset_reset == OffsetReset::earliest)
      partition.expected = Offset{};
    sources_.emplace(each.remote, each.source);
  }
}

void CopyTask::handle(Context& context, const Input& input) {
  if (!has_failed_) consumer_.handle(context, input);
  if (!is_closed_) producer_.handle(context, input);
}

// The task's thread and its producer's take turns.
void CopyTask::run(const Turn& turn) {
  if (is_exactly_once()) {
    run_in_transactions(turn);
    return;
  }
  sim::Fifo<client::SendAnswer>& answers = producer_.client.answers();
  do {
    while (!answers.empty() && !has_failed_) on_answer(turn, answers.pop_front());
    while (is_polling_ && (in_hand_.empty() ? poll(turn) : send_next(turn))) {
    }
    if (has_failed_) return;
    Context target = turn.context.on(producer_.lane);
    producer_.client.run_in_background(target, is_out_of_memory_ || !is_polling_);
  } while (!answers.empty());
}

bool CopyTask::poll(const Turn& turn) {
  Context source = turn.context.on(consumer_.lane);
  consumer_.client.poll(source, in_hand_);
  if (turn.setup.rules.has(Fix::mirror_skips_silently)) check_for_gaps(turn);
  return !has_failed_ && !consumer_.client.has_thrown() &&
         (!in_hand_.empty() || consumer_.client.has_buffered());
}

bool CopyTask::send_next(const Turn& turn) {
  // Its successor must know where it began, before there is any copy for a gap to follow.
  if (turn.setup.rules.has(Fix::mirror_skips_silently)) {
    check_for_gaps(turn);
    if (has_failed_ || turn.target_writer.unanswered(turn.setup.offsets) > 0) return false;
  }
  RecordsConsumed& next = in_hand_.front();
  if (contains(turn.setup.oversized, next.records.producer)) {
    fail(turn.context,
         {MirrorEvent::Kind::record_refused, next.partition, Error::record_too_large});
    return false;
  }
  Partition& partition = partitions_.at(next.partition);
  Context target = turn.context.on(producer_.lane);
  client::Producer::Send send{.partition = partition.remote,
                              .count = next.records.count,
                              .called_at = target.now(),
                              .due_at = next.timestamp};
  const auto count = static_cast<std::int32_t>(producer_.client.send(target, send).count);
  is_out_of_memory_ = send.needs_memory;
  if (count == 0) return false;

  std::int64_t& written = turn.written[partition.remote];
  const Records sent{next.records.producer, count, next.records.first};
  turn.context.on(consumer_.lane)
      .observe(RecordsMirrored{next.partition, next.base_offset, sent, partition.remote, written});
  partition.submitted.push_back({written, next.base_offset, count});
  written += count;
  partition.expected = next.base_offset += count;
  if (is_exactly_once()) partition.committable = Offset{next.base_offset.value - 1};
  next.records.first += count;
  next.records.count -= count;
  if (next.records.count == 0) in_hand_.pop_front();
  return true;
}

// Kafka's bug mirror-skips-silently: auto.offset.reset takes the consumer past records that have
// expired, and nothing compares the offset that comes with the one that should.
void CopyTask::check_for_gaps(const Turn& turn) {
  for (auto& [source, partition] : partitions_) {
    const std::optional<Offset> next = next_to_copy(source);
    if (next && !partition.expected) {
      partition.expected = next;
      const MirrorRecord start{source, Offset{next->value - 1}};
      if (is_exactly_once()) {
        partition.committable = start.upstream;
      } else {
        turn.target_writer.append(turn.setup.offsets, start);
      }
    }
    if (!next || *next <= *partition.expected) continue;
    // Markers and aborted records leave gaps too, which it has read its way over.
    if (consumer_.client.last_reset(source) <= *partition.expected) {
      partition.expected = next;
      continue;
    }
    fail(turn.context, {MirrorEvent::Kind::found_gap, source});
    return;
  }
}

// A position can be stored once every record up to it has been acknowledged.
void CopyTask::on_answer(const Turn& turn, const client::SendAnswer& answer) {
  const PartitionId source = sources_.at(answer.partition);
  if (answer.error != Error::none) {
    fail(turn.context, {MirrorEvent::Kind::record_refused, source, answer.error});
    return;
  }
  Partition& partition = partitions_.at(source);
  sim::Fifo<Submitted>& submitted = partition.submitted;
  for (std::size_t index = 0;
       index < submitted.size() && submitted[index].first_copy < answer.records.end(); ++index) {
    Submitted& each = submitted[index];
    const std::int64_t from = std::max(each.first_copy, answer.records.first);
    const std::int64_t count = std::min(each.first_copy + each.count, answer.records.end()) - from;
    if (count <= 0) continue;
    each.acked += count;
    if (!answer.base_offset) continue;
    syncs_.note(turn,
                {source, each.upstream + (from - each.first_copy),
                 *answer.base_offset + (from - answer.records.first)},
                count);
  }
  while (!submitted.empty() && submitted.front().acked == submitted.front().count) {
    const Submitted done = submitted.pop_front();
    if (!is_exactly_once()) partition.committable = done.upstream + (done.count - 1);
  }
}

void CopyTask::flush(const Turn& turn) {
  if (is_exactly_once()) return;
  for (auto& [source, partition] : partitions_) {
    if (const std::optional<Offset> last = std::exchange(partition.committable, std::nullopt))
      turn.target_writer.append(turn.setup.offsets, MirrorRecord{source, *last});
  }
  syncs_.flush(turn);
}

// Connect does not restart a task that has failed.
void CopyTask::fail(Context& context, const MirrorEvent& why) {
  context.on(consumer_.lane).observe(why);
  consumer_.hang_up(context);
  if (!is_exactly_once()) abandon(context);
  is_polling_ = false;
  has_failed_ = true;
}

void CopyTask::abandon(Context& context) {
  Context target = context.on(producer_.lane);
  producer_.client.abandon(target);
  producer_.hang_up(context);
  consumer_.hang_up(context);
  is_closed_ = true;
}

bool CopyTask::is_drained() const {
  if (is_closed_) return true;
  if (!is_exactly_once()) return producer_.client.unanswered() == 0;
  return is_fencing() || producer_.client.transactions()->state() == State::ready;
}

std::optional<Offset> CopyTask::done_below(PartitionId source) const {
  const Partition& partition = partitions_.at(source);
  return partition.submitted.empty() ? next_to_copy(source) : partition.submitted.front().upstream;
}

std::optional<Offset> CopyTask::next_to_copy(PartitionId source) const {
  for (const RecordsConsumed& each : in_hand_) {
    if (each.partition == source) return each.base_offset;
  }
  return consumer_.client.position(source);
}

}  // namespace highwater::mirror
