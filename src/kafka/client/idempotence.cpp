#include "kafka/client/idempotence.hpp"

#include <algorithm>
#include <limits>

namespace highwater::client {

void Idempotence::set_producer_id(ProducerId id, BatchPool& batches) {
  identity_ = {id, ProducerEpoch{}};
  renumber(batches);
}

// --- Epoch bumps (KIP-360)

void Idempotence::bump_epoch_if_needed(Context& context, BatchPool& batches) {
  if (!bumps_epoch_) {
    reset_if_needed(context, batches);
    return;
  }
  if (!unresolved_.empty()) {
    for (const Slot slot : resolve_sequences()) request_bump(slot);
  }
  if (to_renumber_.empty() || !has_producer_id()) return;
  if (raw(identity_.epoch) == std::numeric_limits<std::int16_t>::max()) {
    identity_ = {};
  } else {
    identity_.epoch = next(identity_.epoch);
    renumber(batches);
  }
  context.observe(ProducerEpochBumped{identity_.epoch});
}

// TransactionManager.maybeResolveSequences: if the last batch numbered was acknowledged, then the
// broker had every one before it.
std::vector<Slot> Idempotence::resolve_sequences() {
  std::vector<Slot> gaps;
  std::erase_if(unresolved_, [&](Slot slot) {
    Partition& partition = partitions_[slot];
    if (!partition.unresolved) return true;
    if (!partition.numbered.empty()) return false;
    if (partition.next_sequence != partition.last_acked + 1) gaps.push_back(slot);
    partition.unresolved.reset();
    return true;
  });
  return gaps;
}

void Idempotence::request_bump(Slot slot) {
  if (!contains(to_renumber_, slot)) to_renumber_.push_back(slot);
}

// TxnPartitionEntry.startSequencesAtBeginning. It includes batches that are on the wire.
void Idempotence::renumber(BatchPool& batches) {
  for (const Slot slot : to_renumber_) {
    Partition& partition = partitions_[slot];
    partition = {.identity = identity_, .numbered = std::move(partition.numbered)};
    for (const BatchId id : partition.numbered) {
      stamp(partition, batches[id]);
      batches[id].renumbered = true;
    }
  }
  to_renumber_.clear();
}

// --- Sending

// RecordAccumulator.shouldStopDrainBatchesForPartition
bool Idempotence::holds_back(BatchId id, const ProducerBatch& batch) {
  const Partition& partition = partitions_.at(batch.slot);
  if (batch.has_sequence()) return !partition.numbered.empty() && partition.numbered.front() != id;
  return partition.unresolved || (partition.identity != identity_ && !partition.numbered.empty());
}

void Idempotence::number(BatchId id, ProducerBatch& batch) {
  batch.renumbered = false;
  if (batch.has_sequence()) return;
  Partition& partition = partitions_[batch.slot];
  if (partition.identity != identity_) partition = {.identity = identity_};
  stamp(partition, batch);
  partition.numbered.push_back(id);
}

void Idempotence::stamp(Partition& partition, ProducerBatch& batch) const {
  batch.wire.producer_id = identity_.id;
  batch.wire.producer_epoch = identity_.epoch;
  batch.wire.base_sequence = partition.next_sequence;
  partition.next_sequence += batch.count();
}

// --- Answers

bool Idempotence::is_next_in_line(const ProducerBatch& batch) const {
  const Partition& partition = partitions_[batch.slot];
  return !partition.unresolved && !batch.renumbered &&
         batch.wire.base_sequence == partition.last_acked + 1;
}

// TransactionManager.canRetry
bool Idempotence::can_retry(const ProducerBatch& batch, const ProduceResponse::Partition& answer) {
  if (!bumps_epoch_) return can_retry_in_epoch(batch, answer);
  if (answer.error == Error::unknown_producer_id) {
    if (answer.log_start >= Offset{} && !batch.renumbered) request_bump(batch.slot);
    return true;
  }
  if (answer.error == Error::out_of_order_sequence_number) {
    // Unless this batch is the first after the gap, retrying an earlier one may yet fill it.
    if (partitions_[batch.slot].unresolved == batch.wire.base_sequence || is_next_in_line(batch))
      request_bump(batch.slot);
    return true;
  }
  return is_retriable(answer.error);
}

void Idempotence::acknowledged(BatchId id, const ProducerBatch& batch, Offset base_offset) {
  if (is_orphan(batch)) return;
  Partition& partition = partitions_[batch.slot];
  partition.last_acked = std::max(partition.last_acked, batch.wire.last_sequence());
  partition.last_acked_offset =
      std::max(partition.last_acked_offset, base_offset + (batch.count() - 1));
  forget(id, batch.slot);
}

// TransactionManager.handleFailedBatch. A batch that ran out of retries may have been written, so
// its numbers stay used.
void Idempotence::failed(Context& context, BatchId id, BatchPool& batches, Error error,
                         bool frees_numbers) {
  if (!bumps_epoch_) {
    fail_in_epoch(context, id, batches, error, frees_numbers);
    return;
  }
  const ProducerBatch& batch = batches[id];
  if (batch.answered) return;
  forget(id, batch.slot);
  if (frees_numbers || error == Error::out_of_order_sequence_number ||
      error == Error::unknown_producer_id) {
    request_bump(batch.slot);
  }
}

// Sender.failExpiredBatches doubts only a batch that was being retried. One that expires during its
// first attempt can leave a gap, which the next batch runs into until it expires in its turn.
void Idempotence::expired(BatchId id, const ProducerBatch& batch, bool doubts_first_attempt) {
  if (!batch.has_sequence()) return;
  forget(id, batch.slot);
  if (batch.retries == 0 && !doubts_first_attempt) return;
  std::optional<std::int32_t>& unresolved = partitions_[batch.slot].unresolved;
  if (!unresolved) unresolved_.push_back(batch.slot);
  unresolved = std::max(unresolved.value_or(0), batch.wire.last_sequence() + 1);
}

void Idempotence::was_split(BatchId id, Slot slot, std::span<const BatchId> parts) {
  auto& numbered = partitions_[slot].numbered;
  const auto whole = std::ranges::find(numbered, id);
  if (whole != numbered.end()) numbered.insert(numbered.erase(whole), parts.begin(), parts.end());
}

void Idempotence::forget(BatchId id, Slot slot) {
  auto& numbered = partitions_[slot].numbered;
  numbered.erase(std::ranges::remove(numbered, id).begin(), numbered.end());
}

}  // namespace highwater::client
