#include "kafka/log/producer_states.hpp"
#include <algorithm>
#include <utility>

namespace highwater::log {

std::optional<Offset> ProducerStates::find_duplicate(const Batch& batch) const {
  const auto producer = producers_.find(batch.producer_id);
  if (producer == producers_.end() || producer->second.epoch != batch.producer_epoch) return {};
  for (const Appended& earlier : producer->second.batches) {
    if (earlier.first_sequence == batch.base_sequence &&
        earlier.last_sequence == batch.last_sequence()) {
      return earlier.base_offset;
    }
  }
  return std::nullopt;
}

// ProducerAppendInfo.checkProducerEpoch and checkSequence. A producer that this replica does not
// know may start anywhere (KIP-360).
Error ProducerStates::check_sequence(const Batch& batch) const {
  const auto producer = producers_.find(batch.producer_id);
  if (producer == producers_.end()) return Error::none;
  const Entry& entry = producer->second;
  if (batch.producer_epoch < entry.epoch) return Error::invalid_producer_epoch;
  if (batch.base_sequence == Batch::no_sequence) return Error::none;
  const bool goes_on = batch.producer_epoch == entry.epoch && !entry.batches.empty();
  const std::int32_t expected = goes_on ? entry.batches.back().last_sequence + 1 : 0;
  return batch.base_sequence == expected ? Error::none : Error::out_of_order_sequence_number;
}

// ProducerAppendInfo.appendEndTxnMarker. A marker of the present epoch may be one that has been
// written already, and would end the next transaction (KAFKA-19446).
Error ProducerStates::check_marker(const Batch& marker, bool must_raise_epoch) const {
  const auto producer = producers_.find(marker.producer_id);
  if (producer == producers_.end()) return Error::none;
  const Entry& entry = producer->second;
  const bool is_repeat =
      must_raise_epoch && marker.producer_epoch == entry.epoch && entry.transaction_start;
  if (marker.producer_epoch < entry.epoch || is_repeat) return Error::invalid_producer_epoch;
  return marker.coordinator_epoch() < entry.coordinator_epoch
             ? Error::transaction_coordinator_fenced
             : Error::none;
}

bool ProducerStates::is_fenced(ProducerIdentity producer) const {
  const auto known = producers_.find(producer.id);
  return known != producers_.end() && producer.epoch < known->second.epoch;
}

bool ProducerStates::has_open_transaction(ProducerIdentity producer) const {
  const auto known = producers_.find(producer.id);
  return known != producers_.end() && known->second.transaction_start &&
         known->second.epoch == producer.epoch;
}

bool ProducerStates::has_batches(ProducerId producer) const {
  const auto known = producers_.find(producer);
  return known != producers_.end() && !known->second.batches.empty();
}

// UnifiedLog.lastRecordsOfActiveProducers
bool ProducerStates::rests_on(const Batch& last_piece) const {
  const auto known = producers_.find(last_piece.producer_id);
  if (known == producers_.end()) return false;
  const Entry& entry = known->second;
  if (entry.batches.empty())
    return last_piece.is_marker() && last_piece.producer_epoch == entry.epoch;
  const Appended& last = entry.batches.back();
  return last.base_offset + (last.last_sequence - last.first_sequence + 1) ==
         last_piece.end_offset();
}

ProducerStates::Entry& ProducerStates::enter(const Batch& batch) {
  Entry& entry = producers_[batch.producer_id];
  if (entry.epoch != batch.producer_epoch) entry.batches.clear();
  entry.epoch = batch.producer_epoch;
  entry.last_timestamp = batch.timestamp;
  return entry;
}

void ProducerStates::update(const Batch& batch) {
  if (batch.producer_id == no_producer_id) return;
  Entry& entry = enter(batch);
  if (batch.continues && !entry.batches.empty()) [[unlikely]] {
    entry.batches.back().last_sequence += batch.records.count;
    return;
  }
  if (entry.batches.size() == batches_to_retain) entry.batches.erase(entry.batches.begin());
  entry.batches.push_back({batch.base_sequence, batch.last_sequence(), batch.base_offset});
  if (batch.kind == Batch::Kind::transactional && !entry.transaction_start) {
    entry.transaction_start = batch.base_offset;
    unstable_.push_back({batch.base_offset});
  }
}

// A marker that the cleaner has emptied ends nothing.
std::optional<Offset> ProducerStates::end_transaction(const Batch& marker) {
  if (marker.is_hole) return std::nullopt;
  Entry& entry = enter(marker);
  entry.coordinator_epoch = marker.coordinator_epoch();
  const std::optional<Offset> start = std::exchange(entry.transaction_start, std::nullopt);
  if (start)
    std::ranges::lower_bound(unstable_, *start, {}, &Unstable::first)->marker = marker.base_offset;
  return start;
}

std::vector<Offset> ProducerStates::unstable_offsets() const {
  std::vector<Offset> offsets(unstable_.size());
  std::ranges::transform(unstable_, offsets.begin(), &Unstable::first);
  return offsets;
}

void ProducerStates::forget_decided(Offset high_watermark) {
  std::erase_if(unstable_, [&](const Unstable& each) { return each.marker < high_watermark; });
}

void ProducerStates::expire(Instant last_seen_by) {
  for (auto producer = producers_.begin(); producer != producers_.end();) {
    const bool expired =
        producer->second.last_timestamp <= last_seen_by && !producer->second.transaction_start;
    producer = expired ? producers_.erase(producer) : std::next(producer);
  }
}

// ProducerStateManager.truncateHead, before 2.4.
void ProducerStates::forget_below(Offset log_start) {
  const auto is_kept = [&](const Appended& batch) {
    return batch.base_offset + (batch.last_sequence - batch.first_sequence) >= log_start;
  };
  for (auto producer = producers_.begin(); producer != producers_.end();) {
    auto& batches = producer->second.batches;
    batches.erase(batches.begin(), std::ranges::find_if(batches, is_kept));
    const std::optional<Offset> start = producer->second.transaction_start;
    if (batches.empty() && start)
      std::erase_if(unstable_, [&](const Unstable& each) { return each.first == start; });
    producer = batches.empty() ? producers_.erase(producer) : std::next(producer);
  }
}

ProducerStates ProducerStates::snapshot() const {
  ProducerStates kept = *this;
  for (auto& [id, entry] : kept.producers_) {
    if (!entry.batches.empty()) entry.batches = {entry.batches.back()};
  }
  kept.forget_decided(Offset{unlimited});
  return kept;
}

}  // namespace highwater::log
