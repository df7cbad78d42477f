#pragma once

#include <map>
#include <optional>

#include "kafka/protocol/batch.hpp"
#include "kafka/protocol/errors.hpp"

namespace highwater::log {

// What one replica remembers of producers and their transactions. Kafka's ProducerStateManager.
// It follows the log's end, not the high watermark.
class ProducerStates {
 public:
  // Where the log already has this batch, if it is one of its producer's last five.
  [[nodiscard]] std::optional<Offset> find_duplicate(const Batch& batch) const;
  // Whether a leader may append it. Followers do not ask.
  [[nodiscard]] Error check_sequence(const Batch& batch) const;

  [[nodiscard]] bool knows(ProducerId producer) const { return producers_.contains(producer); }

  // Whether a leader may append that marker.
  [[nodiscard]] Error check_marker(const Batch& marker, bool must_raise_epoch) const;
  [[nodiscard]] bool is_fenced(ProducerIdentity producer) const;
  [[nodiscard]] bool has_open_transaction(ProducerIdentity producer) const;
  [[nodiscard]] bool has_batches(ProducerId producer) const;
  // Whether its producer's state could not be rebuilt without the batch that ends with this piece.
  [[nodiscard]] bool rests_on(const Batch& last_piece) const;

  // Where the earliest transaction begins that is open, or whose marker is not yet committed.
  [[nodiscard]] std::optional<Offset> first_unstable_offset() const {
    return unstable_.empty() ? std::nullopt : std::optional{unstable_.front().first};
  }
  [[nodiscard]] std::vector<Offset> unstable_offsets() const;
  void note_high_watermark(Offset offset) {
    if (!unstable_.empty()) forget_decided(offset);
  }

  void update(const Batch& batch);
  // Returns where the transaction began that the marker ends, if one was open.
  std::optional<Offset> end_transaction(const Batch& marker);
  void expire(Instant last_seen_by);
  // Drops the batches that end below that offset, and the producers that then have none.
  void forget_below(Offset log_start);

  // What a snapshot file keeps: each producer's last batch alone.
  [[nodiscard]] ProducerStates snapshot() const;

 private:
  static constexpr std::size_t batches_to_retain = 5;

  struct Appended {
    std::int32_t first_sequence = 0;
    std::int32_t last_sequence = 0;
    Offset base_offset;
  };
  struct Entry {
    ProducerEpoch epoch{};
    Instant last_timestamp;
    SmallVector<Appended, batches_to_retain> batches;  // of that epoch
    LeaderEpoch coordinator_epoch{-1};
    std::optional<Offset> transaction_start;
  };
  struct Unstable {
    Offset first;
    Offset marker{unlimited};
  };

  Entry& enter(const Batch& batch);
  void forget_decided(Offset high_watermark);

  std::map<ProducerId, Entry> producers_;
  std::vector<Unstable> unstable_;  // in order
};

}  // namespace highwater::log
