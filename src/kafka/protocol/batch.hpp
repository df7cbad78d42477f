#pragma once

#include <cstdint>

#include "kafka/protocol/ids.hpp"

namespace highwater {

// Which records a batch carries. A record is known by its producer, its partition, and how many
// records that producer had given to the partition before it. Retries and restarts keep the count.
struct Records {
  NodeId producer{};
  std::int32_t count = 0;
  std::int64_t first = 0;

  [[nodiscard]] std::int64_t end() const { return first + count; }
  [[nodiscard]] bool includes(const Records& other) const {
    return producer == other.producer && first <= other.first && other.end() <= end();
  }
  bool operator==(const Records&) const = default;
};

// A record batch without its payload. The leader fills in the offset and the leader epoch.
struct Batch {
  enum class Kind : std::uint8_t { plain, transactional, commit_marker, abort_marker };

  Offset base_offset;
  Records records;
  Instant timestamp;  // of its newest record
  ProducerId producer_id = no_producer_id;
  ProducerEpoch producer_epoch{};
  Kind kind = Kind::plain;
  bool compressed : 1 = false;
  bool old_format : 1 = false;    // as stored: whoever reads it learns no leader epoch
  bool raises_epoch : 1 = false;  // a marker of transaction version 2
  // The cleaner leaves holes in a batch. It is then held as pieces that lie end to end.
  bool is_hole : 1 = false;        // its offsets are there, and its records are gone
  bool continues : 1 = false;      // the piece before it
  std::int32_t base_sequence = 0;  // in a marker, the coordinator's epoch
  LeaderEpoch leader_epoch{};
  std::int32_t bytes = 0;  // on the wire and on disk, after compression

  // What a log held at time 0 is one batch to a segment, which can be cut between any two records.
  static constexpr std::int32_t backlog_sequence = -2;
  static constexpr std::int32_t backlog_record_bytes = 1000;
  static constexpr std::int32_t no_sequence = -1;  // in what a coordinator writes

  [[nodiscard]] bool is_backlog() const { return base_sequence == backlog_sequence; }
  [[nodiscard]] Batch backlog_between(Offset from, Offset to) const {
    Batch part = *this;
    part.base_offset = from;
    part.records.first = from.value;
    part.records.count = static_cast<std::int32_t>(to - from);
    part.bytes = part.records.count * backlog_record_bytes;
    return part;
  }

  // Some of its records, with no size yet.
  [[nodiscard]] Batch piece(std::int32_t skipped, std::int32_t count) const {
    Batch part = *this;
    part.base_offset += skipped;
    part.records = {records.producer, count, records.first + skipped};
    if (base_sequence >= 0) part.base_sequence += skipped;
    part.bytes = 0;
    return part;
  }

  [[nodiscard]] bool is_marker() const { return kind >= Kind::commit_marker; }
  [[nodiscard]] bool has_records() const { return !is_marker() && !is_hole; }
  [[nodiscard]] LeaderEpoch coordinator_epoch() const { return LeaderEpoch{base_sequence}; }
  [[nodiscard]] Offset end_offset() const { return base_offset + records.count; }
  [[nodiscard]] std::int32_t last_sequence() const { return base_sequence + records.count - 1; }
  bool operator==(const Batch&) const = default;
};

[[nodiscard]] Bytes bytes_in(const auto& batches) {
  Bytes bytes = 0;
  for (const Batch& batch : batches) bytes += batch.bytes;
  return bytes;
}

inline constexpr std::int32_t batch_header_bytes = 61;

inline constexpr std::int32_t marker_bytes = 78;

enum class Acks : std::int8_t { all = -1, none = 0, leader = 1 };

}  // namespace highwater
