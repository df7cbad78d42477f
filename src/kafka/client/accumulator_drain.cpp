// When a leader is ready for a request, and which batches go into it.
#include <algorithm>
#include <utility>

#include "kafka/client/accumulator.hpp"

namespace highwater::client {

// --- Keeping track of who has batches waiting

void Accumulator::regroup(const Metadata& metadata) {
  metadata_version_ = metadata.version();
  const auto before = std::exchange(backlogs_, {});
  for (Slot slot{}; slot < metadata.end_slot(); slot = next(slot)) {
    Queue& queue = queues_.at(slot);
    queue.id = metadata.id_of(slot);
    queue.topic = metadata.topic_of(slot);
    queue.leader = metadata.leader(slot);
    if (queue.size() > 0) enlist(slot);
  }
  for (auto& [leader, backlog] : backlogs_) {
    const auto old = before.find(leader);
    if (old != before.end()) backlog.drain_from = old->second.drain_from;
  }
}

// The queue has a batch, and may be ready sooner than it was.
void Accumulator::enlist(Slot slot) {
  const Queue& queue = queues_[slot];
  if (!queue.leader) {
    if (settings_.habits.leaderless != Leaderless::waits) leaderless_.insert(slot);
    return;
  }
  Backlog& backlog = backlogs_[queue.leader->broker];
  const auto place = std::ranges::lower_bound(backlog.slots, slot);
  if (place == backlog.slots.end() || *place != slot) backlog.slots.insert(place, slot);
  add_to_times(backlog, queue);
}

// The queue may be ready sooner or later than it was, or empty.
void Accumulator::review(Slot slot) {
  const Queue& queue = queues_[slot];
  const auto entry = queue.leader ? backlogs_.find(queue.leader->broker) : backlogs_.end();
  if (entry == backlogs_.end()) return;
  entry->second.stale = true;
  entry->second.is_held = false;
  if (queue.size() > 0) return;
  auto& slots = entry->second.slots;
  const auto place = std::ranges::lower_bound(slots, slot);
  if (place != slots.end() && *place == slot) slots.erase(place);
  if (slots.empty()) backlogs_.erase(entry);
}

void Accumulator::forget_holds() {
  for (auto& [leader, backlog] : backlogs_) backlog.is_held = false;
}

// --- Readiness

// RecordAccumulator.shouldBackoff: not if a newer leader has been heard of (KIP-951).
Instant Accumulator::backs_off_until(const Queue& queue) const {
  const ProducerBatch& first = batches_[queue.first()];
  const bool leader_changed = settings_.client.rules.leader_hints && queue.leader &&
                              first.sent_in_epoch < queue.leader->epoch;
  return leader_changed ? time_zero : first.retry_at;
}

// RecordAccumulator.batchReady
Instant Accumulator::ready_at(const Queue& queue) const {
  const ProducerBatch& first = batches_[queue.first()];
  return first.full ? backs_off_until(queue) : first.created_at + settings_.linger;
}

void Accumulator::add_to_times(Backlog& backlog, const Queue& queue) const {
  if (queue.muted) return;
  backlog.ready_at = std::min(backlog.ready_at, ready_at(queue));
  backlog.ready_in_a_hurry_at = std::min(backlog.ready_in_a_hurry_at, backs_off_until(queue));
}

Instant Accumulator::ready_at(Backlog& backlog, bool hurry) const {
  if (std::exchange(backlog.stale, false)) {
    backlog.ready_at = backlog.ready_in_a_hurry_at = never;
    for (const Slot slot : backlog.slots) add_to_times(backlog, queues_[slot]);
  }
  return hurry ? backlog.ready_in_a_hurry_at : backlog.ready_at;
}

// --- Draining

// RecordAccumulator.drainBatchesForOneNode. Batches that still linger go along. The next drain
// starts where this one stopped, so a partition that is held back holds up its leader's others.
BatchList Accumulator::drain(BrokerId leader, Instant now,
                             std::optional<Idempotence>& idempotence) {
  Backlog& backlog = backlogs_.at(leader);
  const auto& slots = backlog.slots;
  const auto start =
      static_cast<std::size_t>(std::ranges::lower_bound(slots, backlog.drain_from) - slots.begin());
  BatchList drained;
  Bytes bytes = 0;
  for (std::size_t step = 0; step < slots.size(); ++step) {
    backlog.drain_from = slots[(start + step) % slots.size()];
    Queue& queue = queues_[backlog.drain_from];
    if (queue.muted || now < backs_off_until(queue)) continue;
    const BatchId id = queue.first();
    const ProducerBatch& batch = batches_[id];
    if (!drained.empty() && bytes + size_so_far(batch) > settings_.max_request_size) break;
    if (!take_first(queue, idempotence)) {
      queue.is_held = backlog.is_held = drained.empty() && settings_.remembers_holds;
      break;
    }
    bytes += batch.wire.bytes;
    drained.push_back(id);
  }
  for (const BatchId id : drained) review(batches_[id].slot);
  return drained;
}

Bytes Accumulator::size_so_far(const ProducerBatch& batch) const {
  return batch.retries > 0 ? batch.wire.bytes
                           : sizes_of(batch.slot).estimated(batch.count(), batch.estimate);
}

bool Accumulator::take_first(Queue& queue, std::optional<Idempotence>& idempotence) {
  ProducerBatch& batch = batches_[queue.first()];
  if (idempotence) {
    if (idempotence->holds_back(queue.first(), batch)) return false;
    idempotence->number(queue.first(), batch);
  }
  if (queue.returned.empty()) {
    queue.fresh.pop_front();
  } else {
    queue.returned.erase(queue.returned.begin());
  }
  batch.full = true;
  batch.in_flight = true;
  batch.wire.bytes = sizes_of(batch.slot).actual(batch.count());
  batch.wire.compressed = settings_.compressed;
  if (queue.leader) batch.sent_in_epoch = queue.leader->epoch;
  // With one request in flight, order is promised even when the leader changes.
  queue.muted = settings_.max_in_flight == 1 || settings_.habits.has_one_batch_in_flight;
  if (settings_.compressed) {
    CompressionEstimate& estimate = topics_[queue.topic].estimate;
    estimate = sizes_of(batch.slot).learn(estimate);
  }
  return true;
}

// --- Partitions without a leader

std::vector<Slot> Accumulator::leaderless() {
  std::vector<Slot> slots;
  for (const Slot slot : std::exchange(leaderless_, {})) {
    if (!queues_[slot].leader && queues_[slot].size() > 0) slots.push_back(slot);
  }
  leaderless_.insert(slots.begin(), slots.end());
  return slots;
}

std::optional<BatchId> Accumulator::first_ready(Slot slot, Instant now, Instant& next_ready) const {
  const Queue& queue = queues_[slot];
  if (queue.size() == 0 || queue.muted) return std::nullopt;
  if (ready_at(queue) <= now) return queue.first();
  next_ready = std::min(next_ready, ready_at(queue));
  return std::nullopt;
}

bool Accumulator::drain_first(Slot slot, std::optional<Idempotence>& idempotence) {
  if (!take_first(queues_[slot], idempotence)) return false;
  review(slot);
  return true;
}

}  // namespace highwater::client
