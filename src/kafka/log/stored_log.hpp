// What a broker's files hold, in the page cache or on the disk. This much outlives the process.
#pragma once

#include <boost/container/flat_map.hpp>
#include <map>
#include <optional>
#include <vector>

#include "kafka/log/batch_list.hpp"
#include "kafka/log/epoch_cache.hpp"
#include "kafka/log/producer_states.hpp"
#include "kafka/protocol/aborted.hpp"
#include "kafka/protocol/directories.hpp"

namespace highwater::log {

struct Segment {
  Offset base_offset;
  Bytes position = 0;
  Instant largest_timestamp;
};

struct ProducerSnapshot {
  Offset offset;
  ProducerStates states;
};

// Checkpoints are replaced atomically and synced, so after a power cut they can be ahead of the
// log that they describe.
struct Checkpoints {
  Offset high_watermark;
  Offset recovery_point;
  Offset log_start;
};

// The segments lie end to end in one simulated file, which reaches the disk front first.
struct StoredLog {
  sim::FileId file{};
  BatchList batches;
  SmallVector<Segment, 1> segments{Segment{}};  // never empty; the last is the active one
  EpochCache epochs;                            // synced with each new entry
  std::vector<ProducerSnapshot> snapshots;      // by offset
  Checkpoints checkpoints;
  Volume volume{};
  TopicUuid topic = first_topic_uuid;
  bool has_topic_id = false;                // in a file, where the broker can read it
  std::vector<AbortedTransaction> aborted;  // by marker
  Offset first_dirty;                       // the cleaner's checkpoint
  // By batch: when its tombstones may go, or the marker that it is (KIP-534).
  boost::container::flat_map<Offset, Instant> delete_horizons;

  [[nodiscard]] Offset first_offset() const { return segments.front().base_offset; }
  [[nodiscard]] Offset end_offset() const {
    return batches.empty() ? first_offset() : batches.back().batch.end_offset();
  }
  [[nodiscard]] Bytes end_position() const {
    return batches.empty() ? segments.front().position : batches.back().end_position();
  }
  // Where that batch begins, or the end of the log.
  [[nodiscard]] Offset offset_at(std::size_t index) const {
    return index < batches.size() ? batches[index].batch.base_offset : end_offset();
  }
  // Of the batch that holds `offset`, or within a backlog of that record; or the end of the file.
  [[nodiscard]] Bytes position_of(Offset offset) const;

  // Those that have records, or their marker, between these offsets.
  [[nodiscard]] std::vector<AbortedTransaction> aborted_between(Offset from, Offset to) const;

  // Each cuts the log and returns the batches that went.
  std::vector<Batch> keep_batches(std::size_t count);
  std::vector<Batch> keep_bytes(Bytes size);
  // Makes a batch begin there, if the offset lies within a backlog.
  void split_backlog(Offset offset);
  // The next part of a backlog joins the one before, unless a segment begins with it.
  void add(const Batch& batch);
};

struct LogDirectory {
  std::map<PartitionId, StoredLog> logs;
  std::optional<BrokerEpoch> clean_shutdown_marker;
  DiskId disk{};

  // Null if the partition has no files here.
  [[nodiscard]] const StoredLog* find(PartitionId partition) const {
    const auto entry = logs.find(partition);
    return entry == logs.end() ? nullptr : &entry->second;
  }
};

}  // namespace highwater::log
