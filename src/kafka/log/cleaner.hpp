// Compaction. Each replica cleans its own log, in its own time. Offsets and order never change.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "kafka/log/log.hpp"

namespace highwater::log {

// The closed segments that a pass could take in: LogCleanerManager.cleanableOffsets.
struct DirtyRange {
  Offset end;
  Bytes clean_bytes = 0;
  Bytes dirty_bytes = 0;
  bool is_overdue = false;  // by max.compaction.lag.ms

  [[nodiscard]] bool is_worth_cleaning(const CompactionSettings& settings) const;
};
[[nodiscard]] DirtyRange dirty_range(const Log& log, Instant now);

// One pass: Kafka's Cleaner.doClean.
class Cleaner {
 public:
  // Tombstones and markers from `may_forget_below` on stay, however old.
  Cleaner(const Log& log, const RecordKeys& keys, Instant now, Offset may_forget_below)
      : log_(&log), keys_(&keys), now_(now), may_forget_below_(may_forget_below) {}

  // `stored` is the log's own, and `up_to` the end of its dirty range.
  LogCleaned rewrite(StoredLog& stored, Offset up_to) &&;

 private:
  using Pieces = std::span<const Batch>;  // of one batch

  void map_keys(const StoredLog& stored, Offset up_to);
  void filter(StoredLog& stored, Pieces batch, bool is_aborted);
  void filter_marker(StoredLog& stored, const Batch& marker);
  void filter_records(StoredLog& stored, Pieces batch, bool is_aborted);
  void add_piece(std::vector<Batch>& pieces, const Batch& from, std::int32_t index, bool is_kept);
  [[nodiscard]] bool may_forget(const StoredLog& stored, const Batch& batch) const;
  [[nodiscard]] bool must_leave_header(const StoredLog& stored, const Batch& last_piece) const;
  void stamp(StoredLog& stored, const Batch& batch) const;
  void replace_segments(StoredLog& stored, Offset up_to) const;

  const Log* log_;
  const RecordKeys* keys_;
  Instant now_;
  Offset may_forget_below_;
  std::map<std::int64_t, Offset> latest_;  // by key, in the dirty range
  std::set<ProducerId> with_data_;         // in the transaction that each has open at this point
  std::vector<Batch> kept_;
  LogCleaned tally_;
};

}  // namespace highwater::log
