#include "kafka/log/verifications.hpp"

namespace highwater::log {

VerificationGuard Verifications::begin(ProducerIdentity producer, std::int32_t sequence,
                                       bool has_version_2) {
  last_ = next(last_);
  Entry& entry =
      entries_.try_emplace(producer.id, Entry{last_, producer.epoch, sequence, has_version_2})
          .first->second;
  if (producer.epoch > entry.epoch ||
      (producer.epoch == entry.epoch && sequence < entry.lowest_sequence)) {
    entry.epoch = producer.epoch;
    entry.lowest_sequence = sequence;
  }
  return entry.guard;
}

bool Verifications::holds(ProducerId producer, VerificationGuard guard) const {
  const auto entry = entries_.find(producer);
  return entry != entries_.end() && entry->second.guard == guard;
}

// ProducerAppendInfo.checkSequence
bool Verifications::is_early(const Batch& batch, const ProducerStates& producers) const {
  const auto found = entries_.find(batch.producer_id);
  if (found == entries_.end() || batch.base_sequence == Batch::no_sequence) return false;
  const Entry& entry = found->second;
  return batch.base_sequence > entry.lowest_sequence ||
         (entry.has_version_2 && batch.base_sequence != 0 &&
          !producers.has_batches(batch.producer_id));
}

// With version 2 a marker has the epoch of the next transaction, which may be under way already.
void Verifications::note_appended(const Batch& batch) {
  const auto entry = entries_.find(batch.producer_id);
  if (entry == entries_.end()) return;
  const bool is_of_next = batch.is_marker() && entry->second.has_version_2 &&
                          entry->second.epoch == batch.producer_epoch;
  if (!is_of_next) entries_.erase(entry);
}

}  // namespace highwater::log
