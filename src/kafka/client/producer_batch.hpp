// The batches that a producer holds.
#pragma once

#include <cstdint>
#include <optional>

#include "kafka/client/batch_sizes.hpp"
#include "kafka/client/slot.hpp"
#include "kafka/protocol/errors.hpp"
#include "sim/slab.hpp"

namespace highwater::client {

enum class BatchId : std::uint32_t {};

struct ProducerBatch {
  Batch wire;  // as a broker gets it
  Slot slot{};
  Instant created_at;
  Instant first_offered_at;
  Instant last_offered_at;
  CompressionEstimate estimate;
  std::int32_t capacity = 1;

  std::int32_t retries = 0;
  std::int32_t free_retries = 0;
  Instant retry_at;
  LeaderEpoch sent_in_epoch{};

  bool is_placed = false;  // by a key or by the application, and not by the partitioner
  bool full = false;
  bool from_split = false;  // such a batch takes nothing from buffer.memory
  bool in_flight = false;
  bool renumbered = false;   // by an epoch bump, since it was last sent
  bool is_in_doubt = false;  // an attempt may have been written
  bool answered = false;     // the application has been told, though a broker may yet reply

  [[nodiscard]] std::int32_t count() const { return wire.records.count; }
  [[nodiscard]] std::int32_t spent_retries() const { return retries - free_retries; }
  [[nodiscard]] bool has_sequence() const { return wire.producer_id != no_producer_id; }
};

[[nodiscard]] inline bool may_have_been_written(Error error) {
  return error == Error::request_timed_out || error == Error::network_exception ||
         error == Error::not_enough_replicas_after_append;
}

// Keeps the unanswered batches in order of age, which is the order in which they expire.
class BatchPool {
 public:
  ProducerBatch& operator[](BatchId id) { return entry(id).batch; }
  const ProducerBatch& operator[](BatchId id) const { return entries_[raw(id)].batch; }

  [[nodiscard]] std::optional<BatchId> oldest_unanswered() const { return oldest_; }

  [[nodiscard]] std::optional<BatchId> next_unanswered(BatchId id) const {
    return entries_[raw(id)].newer;
  }

  BatchId add(const ProducerBatch& batch) { return insert(batch, newest_, std::nullopt); }
  BatchId add_before(BatchId newer, const ProducerBatch& batch) {
    return insert(batch, entry(newer).older, newer);
  }

  void mark_answered(BatchId id) {
    Entry& leaving = entry(id);
    leaving.batch.answered = true;
    link(leaving.older, leaving.newer);
  }
  // It must have been answered.
  void free(BatchId id) { entries_.free(raw(id)); }

 private:
  struct Entry {
    ProducerBatch batch;
    std::optional<BatchId> older;
    std::optional<BatchId> newer;
  };

  Entry& entry(BatchId id) { return entries_[raw(id)]; }

  BatchId insert(const ProducerBatch& batch, std::optional<BatchId> older,
                 std::optional<BatchId> newer) {
    const BatchId id{entries_.add(Entry{batch})};
    link(older, id);
    link(id, newer);
    return id;
  }

  void link(std::optional<BatchId> older, std::optional<BatchId> newer) {
    (older ? entry(*older).newer : oldest_) = newer;
    (newer ? entry(*newer).older : newest_) = older;
  }

  sim::Slab<Entry> entries_;
  std::optional<BatchId> oldest_;
  std::optional<BatchId> newest_;
};

}  // namespace highwater::client
