#include "kafka/log/producer_states.hpp"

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
  const std::int32_t expected =
      batch.producer_epoch == entry.epoch ? entry.batches.back().last_sequence + 1 : 0;
  return batch.base_sequence == expected ? Error::none : Error::out_of_order_sequence_number;
}

void ProducerStates::update(const Batch& batch) {
  if (batch.producer_id == no_producer_id) return;
  Entry& entry = producers_[batch.producer_id];
  if (entry.epoch != batch.producer_epoch) entry.batches.clear();
  if (entry.batches.size() == batches_to_retain) entry.batches.erase(entry.batches.begin());
  entry.epoch = batch.producer_epoch;
  entry.last_timestamp = batch.timestamp;
  entry.batches.push_back({batch.base_sequence, batch.last_sequence(), batch.base_offset});
}

void ProducerStates::expire(Instant last_seen_by) {
  for (auto producer = producers_.begin(); producer != producers_.end();) {
    const bool expired = producer->second.last_timestamp <= last_seen_by;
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
    producer = batches.empty() ? producers_.erase(producer) : std::next(producer);
  }
}

ProducerStates ProducerStates::snapshot() const {
  ProducerStates kept = *this;
  for (auto& [id, entry] : kept.producers_) entry.batches = {entry.batches.back()};
  return kept;
}

}  // namespace highwater::log
