// Sequence numbers and epochs: the half of TransactionManager that needs no coordinator.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kafka/client/producer_batch.hpp"
#include "kafka/config/rules.hpp"
#include "kafka/runtime/context.hpp"

namespace highwater::client {

class Idempotence {
 public:
  // A producer in transactions has its epochs from its coordinator.
  explicit Idempotence(const Rules& rules = {}, bool is_transactional = false)
      : is_transactional_(is_transactional),
        bumps_epoch_(rules.bumps_producer_epoch && !is_transactional),
        numbers_ahead_(rules.numbers_ahead) {}

  [[nodiscard]] bool has_producer_id() const { return identity_.id != no_producer_id; }
  [[nodiscard]] ProducerIdentity identity() const { return identity_; }
  void set_producer_id(ProducerId id, BatchPool& batches);

  // Runs before each round of sending. It may give up the producer id.
  void bump_epoch_if_needed(Context& context, BatchPool& batches);
  // Instead, in transactions. Returns false if a batch that expired has left a gap.
  bool follow(ProducerIdentity identity, BatchPool& batches);

  // Whether the first batch in a partition's queue has to wait for those before it.
  [[nodiscard]] bool holds_back(BatchId id, const ProducerBatch& batch);
  // A batch is numbered when it is first sent, and keeps its numbers through retries.
  void number(BatchId id, ProducerBatch& batch);

  // Every batch before it has been acknowledged.
  [[nodiscard]] bool is_next_in_line(const ProducerBatch& batch) const;
  // May ask for an epoch bump.
  bool can_retry(const ProducerBatch& batch, const ProduceResponse::Partition& answer);
  // Before KIP-360 a batch kept a producer id that had been given up, and was then not retried.
  [[nodiscard]] bool is_orphan(const ProducerBatch& batch) const {
    return !bumps_epoch_ && batch.wire.producer_id != identity_.id;
  }
  void acknowledged(BatchId id, const ProducerBatch& batch, Offset base_offset);
  // Also for a batch that had expired by the time that its request failed.
  void failed(Context& context, BatchId id, BatchPool& batches, Error error, bool frees_numbers);
  void expired(BatchId id, const ProducerBatch& batch, bool doubts_first_attempt = false);
  void was_split(BatchId id, Slot slot, std::span<const BatchId> parts);

 private:
  struct Partition {
    ProducerIdentity identity;  // lags behind the producer's while batches of an older epoch remain
    std::int32_t next_sequence = 0;
    std::int32_t last_acked = -1;
    Offset last_acked_offset{-1};
    // The sequence after an expired batch, while it is not known whether that was written.
    std::optional<std::int32_t> unresolved;
    SmallVector<BatchId, 2> numbered;  // unanswered, in order of sequence
  };

  // Returns the partitions that have turned out to have a gap.
  std::vector<Slot> resolve_sequences();
  void request_bump(Slot slot);
  void renumber(BatchPool& batches);
  void stamp(Partition& partition, ProducerBatch& batch) const;
  void forget(BatchId id, Slot slot);

  // Before KIP-360, and in transactions: idempotence_reset.cpp.
  void reset_if_needed(Context& context, BatchPool& batches);
  void reset(Context& context);
  bool can_retry_in_epoch(const ProducerBatch& batch, const ProduceResponse::Partition& answer);
  void fail_in_epoch(Context& context, BatchId id, BatchPool& batches, Error error,
                     bool frees_numbers);
  void take_back_sequences(const ProducerBatch& failed, BatchPool& batches);

  bool is_transactional_;
  bool bumps_epoch_;
  bool numbers_ahead_;
  ProducerIdentity identity_;
  BySlot<Partition> partitions_;
  std::vector<Slot> unresolved_;
  std::vector<Slot> to_renumber_;
};

}  // namespace highwater::client
