// How batches enter the accumulator, and come back to it. accumulator_drain.cpp has how they leave.
#include "kafka/client/accumulator.hpp"

#include <algorithm>
#include <utility>

#include "sim/assert.hpp"

namespace highwater::client {
namespace {

// A batch keeps only the first and last times, so those between are taken to be evenly spaced.
Instant offered_time(const ProducerBatch& batch, std::int32_t index) {
  if (index == batch.count() - 1) return batch.last_offered_at;
  const Duration gap = (batch.last_offered_at - batch.first_offered_at) / (batch.count() - 1);
  return batch.first_offered_at + gap * index;
}

ProducerBatch part_of(const ProducerBatch& whole, std::int32_t skipped, std::int32_t count) {
  ProducerBatch part{.wire = whole.wire,
                     .slot = whole.slot,
                     .created_at = whole.created_at,
                     .first_offered_at = offered_time(whole, skipped),
                     .last_offered_at = offered_time(whole, skipped + count - 1),
                     .is_placed = whole.is_placed,
                     .full = true,
                     .from_split = true};
  part.wire.records.first += skipped;
  part.wire.records.count = count;
  if (whole.has_sequence()) part.wire.base_sequence += skipped;
  return part;
}

}  // namespace

Accumulator::Accumulator(RecordShape shape, const ProducerSettings& settings, RecordCounts earlier)
    : settings_(settings),
      sizes_{BatchSizes{shape, settings}},
      largest_buffer_(sizes_[0].buffer()),
      earlier_counts_(std::move(earlier)),
      free_memory_(settings.buffer_memory) {}

void Accumulator::set_shape(TopicId topic, RecordShape shape) {
  topics_[topic].shape = static_cast<std::uint32_t>(sizes_.size());
  largest_buffer_ = std::max(largest_buffer_, sizes_.emplace_back(shape, settings_).buffer());
}

void Accumulator::number_from(PartitionId partition, std::int64_t next_record) {
  earlier_counts_[partition] = next_record;
  for (Slot slot{}; slot < queues_.end_slot(); slot = next(slot)) {
    if (queues_[slot].id == partition) queues_[slot].next_record = next_record;
  }
}

RecordCounts Accumulator::record_counts() const {
  RecordCounts counts = earlier_counts_;
  for (const Queue& queue : queues_) {
    if (queue.used) counts[queue.id] = queue.next_record;
  }
  return counts;
}

// KafkaProducer.ensureValidRecordSize, and BufferPool.allocate's own limit.
bool Accumulator::is_record_too_large() const {
  return sizes_[0].upper_bound() > settings_.max_request_size ||
         sizes_[0].buffer() > settings_.buffer_memory;
}

// --- Appending

std::int64_t Accumulator::append(Context& context, const TopicView& topic, std::optional<Slot> slot,
                                 std::int64_t count, Instant offered_at) {
  if (!slot) return append_unkeyed(context, topic, count, offered_at);
  const std::int64_t appended = append_to(context, *slot, count, offered_at);
  if (appended > 0) batches_[queues_[*slot].fresh.back()].is_placed = true;
  return appended;
}

std::int64_t Accumulator::append_to(Context& context, Slot slot, std::int64_t count,
                                    Instant offered_at) {
  use(slot);
  const Appended appended = extend_batch(context.now(), slot, count, unlimited, offered_at);
  if (appended.records > 0 || !has_memory()) return appended.records;
  return start_batch(context, slot, offered_at).records;
}

void Accumulator::use(Slot slot) {
  Queue& queue = queues_[slot];
  if (std::exchange(queue.used, true)) return;
  ++topics_[queue.topic].used_partitions;
  queue.shape = topics_[queue.topic].shape;
  const auto earlier = earlier_counts_.find(queue.id);
  if (earlier != earlier_counts_.end()) queue.next_record = earlier->second;
}

bool Accumulator::all_batches_full(Slot slot) const {
  const Queue& queue = queues_[slot];
  return queue.fresh.empty() || batches_[queue.fresh.back()].full;
}

// Takes one record if it can, and more within the budget. A batch with too little room left counts
// as full only once a record has failed to fit.
Accumulator::Appended Accumulator::extend_batch(Instant now, Slot slot, std::int64_t count,
                                                Bytes budget, Instant offered_at) {
  if (all_batches_full(slot)) return {};
  ProducerBatch& batch = batches_[queues_[slot].fresh.back()];
  const bool is_closed =
      settings_.habits.closes_batch_after_linger && batch.created_at + settings_.linger <= now;
  Appended appended{is_closed ? 0 : std::min<std::int64_t>(count, batch.capacity - batch.count())};
  if (appended.records > 1) {
    const Bytes each = sizes_of(slot).estimated(1, batch.estimate) - batch_header_bytes + 1;
    appended.records = std::clamp<std::int64_t>(budget / each, 1, appended.records);
  }
  if (appended.records == 0) {
    batch.full = true;
  } else {
    const Bytes before = sizes_of(slot).estimated(batch.count(), batch.estimate);
    appended.bytes = add_records(now, batch, appended.records, offered_at) - before;
  }
  if (batch.full) enlist(slot);
  wakes_sender_ |= batch.full;
  return appended;
}

Accumulator::Appended Accumulator::start_batch(Context& context, Slot slot, Instant offered_at) {
  Queue& queue = queues_[slot];
  const BatchSizes& sizes = sizes_of(slot);
  const CompressionEstimate estimate = topics_[queue.topic].estimate;
  ProducerBatch batch{.wire = {.records = {.producer = context.self(), .first = queue.next_record}},
                      .slot = slot,
                      .created_at = context.now(),
                      .first_offered_at = offered_at,
                      .estimate = estimate,
                      .capacity = sizes.capacity(sizes.buffer(), estimate)};
  batch.capacity =
      static_cast<std::int32_t>(std::min<std::int64_t>(batch.capacity, settings_.batch_records));
  const Bytes bytes = add_records(context.now(), batch, 1, offered_at);
  free_memory_ -= sizes.buffer();
  queue.fresh.push_back(batches_.add(batch));
  enlist(slot);
  wakes_sender_ = true;
  return {1, bytes};
}

// Returns the batch's estimated size.
Bytes Accumulator::add_records(Instant now, ProducerBatch& batch, std::int64_t count,
                               Instant offered_at) {
  batch.wire.records.count += static_cast<std::int32_t>(count);
  batch.wire.timestamp =
      settings_.keeps_timestamps ? std::max(batch.wire.timestamp, offered_at) : now;
  batch.last_offered_at = offered_at;
  queues_[batch.slot].next_record += count;
  unanswered_ += count;
  const BatchSizes& sizes = sizes_of(batch.slot);
  const Bytes bytes = sizes.estimated(batch.count(), batch.estimate);
  batch.full = bytes >= sizes.buffer() || batch.count() >= settings_.batch_records;
  return bytes;
}

// --- After a request

void Accumulator::landed(BatchId id) {
  ProducerBatch& batch = batches_[id];
  batch.in_flight = false;
  review_hold(batch.slot);
  if (std::exchange(queues_[batch.slot].muted, false)) review(batch.slot);
}

void Accumulator::put_back(BatchId id) {
  const ProducerBatch& batch = batches_[id];
  auto& returned = queues_[batch.slot].returned;
  const bool keeps_order = settings_.habits.retry_place != RetryPlace::at_the_front;
  const auto place = std::ranges::find_if(returned, [&](BatchId id_of_other) {
    const Batch& other = batches_[id_of_other].wire;
    if (keeps_order) return batch.wire.records.first < other.records.first;
    return !batch.has_sequence() || batch.wire.base_sequence < other.base_sequence;
  });
  returned.insert(place, id);
  enlist(batch.slot);
  review(batch.slot);
}

// RecordAccumulator.splitAndReenqueue: into batches of batch.size at first, and after that halves.
BatchList Accumulator::split(BatchId id) {
  const ProducerBatch whole = batches_[id];
  const BatchSizes& sizes = sizes_of(whole.slot);
  const CompressionEstimate estimate = sizes.after_split();
  topics_[queues_[whole.slot].topic].estimate = estimate;
  const Bytes limit = whole.from_split ? Bytes{whole.wire.bytes / 2} : sizes.buffer();
  const std::int32_t capacity =
      std::min(sizes.capacity(std::max(limit, sizes.upper_bound()), estimate),
               whole.from_split ? whole.count() - 1 : whole.count());

  BatchList parts;
  for (std::int32_t skipped = 0; skipped < whole.count(); skipped += capacity) {
    ProducerBatch part = part_of(whole, skipped, std::min(capacity, whole.count() - skipped));
    part.estimate = estimate;
    parts.push_back(batches_.add_before(id, part));
  }
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) put_back(*part);
  batches_.mark_answered(id);
  release(id);
  return parts;
}

void Accumulator::withdraw(BatchId id) {
  const Slot slot = batches_[id].slot;
  Queue& queue = queues_[slot];
  const auto place = std::ranges::find(queue.returned, id);
  if (place != queue.returned.end()) {
    queue.returned.erase(place);
  } else {
    const BatchId oldest = queue.fresh.pop_front();
    HW_ASSERT(oldest == id);
  }
  review(slot);
}

Records Accumulator::drop_first_record(BatchId id) {
  Records& records = batches_[id].wire.records;
  HW_ASSERT(records.count > 1);
  --records.count;
  --unanswered_;
  return {records.producer, 1, records.first++};
}

void Accumulator::mark_answered(BatchId id) {
  unanswered_ -= batches_[id].count();
  review_hold(batches_[id].slot);
  batches_.mark_answered(id);
}

void Accumulator::release(BatchId id) {
  if (!batches_[id].from_split) free_memory_ += sizes_of(batches_[id].slot).buffer();
  batches_.free(id);
}

}  // namespace highwater::client
