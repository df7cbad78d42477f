#pragma once

#include <boost/container/flat_map.hpp>
#include <optional>

#include "kafka/protocol/batch.hpp"
#include "kafka/protocol/errors.hpp"

namespace highwater::log {

// What one replica remembers of idempotent producers. Kafka's ProducerStateManager.
// It follows the log's end, not the high watermark.
class ProducerStates {
 public:
  // Where the log already has this batch, if it is one of its producer's last five.
  [[nodiscard]] std::optional<Offset> find_duplicate(const Batch& batch) const;
  // Whether a leader may append it. Followers do not ask.
  [[nodiscard]] Error check_sequence(const Batch& batch) const;

  [[nodiscard]] bool knows(ProducerId producer) const { return producers_.contains(producer); }

  void update(const Batch& batch);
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
    SmallVector<Appended, batches_to_retain> batches;  // never empty
  };

  boost::container::flat_map<ProducerId, Entry> producers_;
};

}  // namespace highwater::log
