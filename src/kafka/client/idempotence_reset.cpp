// TransactionManager before KIP-360. It could not bump its epoch, so at a gap it failed the batch,
// and went on under a new producer id. Within a transaction it still cannot, and aborts.
#include "kafka/client/idempotence.hpp"

namespace highwater::client {

// TransactionManager.resetProducerIdIfNeeded
void Idempotence::reset_if_needed(Context& context, BatchPool& batches) {
  if (!resolve_sequences().empty()) reset(context);
  renumber(batches);
}

bool Idempotence::follow(ProducerIdentity identity, BatchPool& batches) {
  identity_ = identity;
  renumber(batches);
  return resolve_sequences().empty();
}

// It forgets every partition, not only the one with the gap.
void Idempotence::reset(Context& context) {
  identity_ = {};
  for (Slot slot{}; slot < partitions_.end_slot(); slot = next(slot)) partitions_[slot] = {};
  unresolved_.clear();
  to_renumber_.clear();
  context.observe(ProducerEpochBumped{.drops_id = true});
}

// TransactionManager.canRetry
bool Idempotence::can_retry_in_epoch(const ProducerBatch& batch,
                                     const ProduceResponse::Partition& answer) {
  if (is_retriable(answer.error)) return true;
  if (is_orphan(batch)) return false;
  const Partition& partition = partitions_[batch.slot];
  if (answer.error == Error::out_of_order_sequence_number) {
    // Only an earlier batch that is yet to be retried can explain it.
    return !partition.unresolved &&
           (batch.renumbered || batch.wire.base_sequence != partition.last_acked + 1);
  }
  if (answer.error != Error::unknown_producer_id) return false;
  if (batch.renumbered) return true;
  // If retention has taken all that it wrote, nothing is amiss, and it starts again at 0.
  const bool has_expired = partition.last_acked_offset < answer.log_start;
  if (has_expired) request_bump(batch.slot);
  return has_expired;
}

// TransactionManager.handleFailedBatch
void Idempotence::fail_in_epoch(Context& context, BatchId id, BatchPool& batches, Error error,
                                bool frees_numbers) {
  const ProducerBatch& batch = batches[id];
  if (is_orphan(batch) || (is_transactional_ && batch.answered)) return;
  if (!is_transactional_ &&
      (error == Error::out_of_order_sequence_number || error == Error::unknown_producer_id)) {
    reset(context);
    return;
  }
  forget(id, batch.slot);
  if (frees_numbers || !numbers_ahead_) take_back_sequences(batch, batches);
}

// TransactionManager.adjustSequencesDueToFailedBatch. It takes the batch to be unwritten. If one
// that timed out was written after all, the broker can take its successor for a duplicate.
void Idempotence::take_back_sequences(const ProducerBatch& failed, BatchPool& batches) {
  Partition& partition = partitions_[failed.slot];
  if (partition.next_sequence < failed.count()) return;
  partition.next_sequence -= failed.count();
  for (const BatchId id : partition.numbered) {
    ProducerBatch& later = batches[id];
    if (later.wire.base_sequence < failed.wire.base_sequence) continue;
    later.wire.base_sequence -= failed.count();
    later.renumbered = true;
  }
}

}  // namespace highwater::client
