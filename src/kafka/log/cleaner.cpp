#include "kafka/log/cleaner.hpp"

#include <algorithm>
#include <utility>

namespace highwater::log {

namespace {

constexpr std::int64_t whole_in_millionths = 1'000'000;

// The one that holds the offset.
const Segment& segment_at(const StoredLog& stored, Offset offset) {
  const auto later = std::ranges::upper_bound(stored.segments, offset, {}, &Segment::base_offset);
  return *(later == stored.segments.begin() ? later : later - 1);
}

// Each piece has its share of the records' bytes, and the first has the header too.
void share_bytes(std::vector<Batch>& pieces, std::span<const Batch> before) {
  std::int64_t records = 0;
  for (const Batch& each : before) records += each.is_hole ? 0 : each.records.count;
  const Bytes body = std::max<Bytes>(bytes_in(before) - batch_header_bytes, 0);
  for (Batch& each : pieces) {
    each.continues = &each != pieces.data();
    each.bytes = each.is_hole ? 0 : static_cast<std::int32_t>(body * each.records.count / records);
  }
  pieces.front().bytes += static_cast<std::int32_t>(bytes_in(before) - body);
}

}  // namespace

bool DirtyRange::is_worth_cleaning(const CompactionSettings& settings) const {
  __extension__ using Wide = __int128;
  return dirty_bytes > 0 &&
         (is_overdue || Wide{dirty_bytes} * whole_in_millionths >
                            Wide{clean_bytes + dirty_bytes} * settings.min_dirty_millionths);
}

DirtyRange dirty_range(const Log& log, Instant now) {
  const StoredLog& stored = log.stored();
  const CompactionSettings& settings = log.settings().compaction;
  const Segment* const first =
      &segment_at(stored, std::max(stored.first_dirty, log.start_offset()));
  const Segment* const unstable = &segment_at(stored, log.last_stable_offset());
  const Segment* end = first;
  while (end < unstable &&
         (settings.min_lag == Duration{} || now - end->largest_timestamp >= settings.min_lag))
    ++end;
  return {
      .end = end->base_offset,
      .clean_bytes = first->position - stored.segments.front().position,
      .dirty_bytes = end->position - first->position,
      .is_overdue = end > first &&
                    now - stored.batches[stored.batches.find(first->base_offset)].batch.timestamp >
                        settings.max_lag};
}

LogCleaned Cleaner::rewrite(StoredLog& stored, Offset up_to) && {
  map_keys(stored, up_to);
  AbortedFilter aborted{stored.aborted_between(stored.first_offset(), up_to)};
  const std::size_t count = stored.batches.find(up_to);
  std::vector<Batch> pieces;
  for (std::size_t index = 0; index < count; ++index) {
    pieces.push_back(stored.batches[index].batch);
    if (index + 1 < count && stored.batches[index + 1].batch.continues) continue;
    filter(stored, pieces, aborted.drops(pieces.back()));
    pieces.clear();
  }
  replace_segments(stored, up_to);
  stored.first_dirty = tally_.up_to = up_to;
  return tally_;
}

// Cleaner.buildOffsetMap. An aborted record supersedes nothing.
void Cleaner::map_keys(const StoredLog& stored, Offset up_to) {
  AbortedFilter aborted{stored.aborted_between(stored.first_dirty, up_to)};
  const std::size_t end = stored.batches.find(up_to);
  for (std::size_t index = stored.batches.find(stored.first_dirty); index < end; ++index) {
    const Batch& batch = stored.batches[index].batch;
    if (aborted.drops(batch) || !keys_->may_repeat_in(batch)) continue;
    for (std::int32_t record = 0; record < batch.records.count; ++record)
      latest_[keys_->of(batch, record).id] = batch.base_offset + record;
  }
}

void Cleaner::filter(StoredLog& stored, Pieces batch, bool is_aborted) {
  const Batch& first = batch.front();
  if (first.is_marker()) {
    filter_marker(stored, first);
    return;
  }
  if (first.kind == Batch::Kind::transactional) with_data_.insert(first.producer_id);
  if (batch.size() == 1 && first.has_records() && !is_aborted && !keys_->may_repeat_in(first)) {
    kept_.push_back(first);
  } else {
    filter_records(stored, batch, is_aborted);
  }
}

// CleanedTransactionMetadata. A marker's time begins with the first pass that meets nothing of its
// transaction, not even a header.
void Cleaner::filter_marker(StoredLog& stored, const Batch& marker) {
  if (!marker.is_hole) {
    const bool has_data = with_data_.erase(marker.producer_id) > 0;
    if (!has_data)
      std::erase_if(stored.aborted,
                    [&](const auto& each) { return each.marker == marker.base_offset; });
    if (has_data || !may_forget(stored, marker)) {
      if (!has_data) stamp(stored, marker);
      kept_.push_back(marker);
      return;
    }
    ++tally_.markers;
    stored.delete_horizons.erase(marker.base_offset);
  }
  if (!must_leave_header(stored, marker)) return;
  Batch& header = kept_.emplace_back(marker);
  header.is_hole = true;
  header.bytes = batch_header_bytes;
}

void Cleaner::filter_records(StoredLog& stored, Pieces batch, bool is_aborted) {
  const bool drops_tombstones = may_forget(stored, batch.front());
  bool keeps_tombstone = false;
  std::vector<Batch> pieces;
  for (const Batch& piece : batch) {
    const bool has_keys = !is_aborted && keys_->may_repeat_in(piece);
    for (std::int32_t index = 0; index < piece.records.count; ++index) {
      bool is_kept = !is_aborted && !piece.is_hole;
      if (has_keys) {
        const RecordKey key = keys_->of(piece, index);
        const auto latest = latest_.find(key.id);
        const bool is_latest =
            latest == latest_.end() || latest->second <= piece.base_offset + index;
        is_kept = is_latest && !(key.is_tombstone && drops_tombstones);
        keeps_tombstone |= is_kept && key.is_tombstone;
        tally_.tombstones += static_cast<int>(is_latest && !is_kept);
      }
      add_piece(pieces, piece, index, is_kept);
    }
  }
  if (keeps_tombstone) {
    stamp(stored, batch.front());
  } else {
    stored.delete_horizons.erase(batch.front().base_offset);
  }
  if (pieces.size() == 1 && pieces[0].is_hole && !must_leave_header(stored, pieces[0])) return;
  share_bytes(pieces, batch);
  kept_.insert(kept_.end(), pieces.begin(), pieces.end());
}

void Cleaner::add_piece(std::vector<Batch>& pieces, const Batch& from, std::int32_t index,
                        bool is_kept) {
  tally_.removed += static_cast<int>(!is_kept && !from.is_hole);
  if (!pieces.empty() && pieces.back().is_hole != is_kept) {
    ++pieces.back().records.count;
  } else {
    pieces.emplace_back(from.piece(index, 1)).is_hole = !is_kept;
  }
}

// It goes by time alone, whether or not every replica has seen the batch: see
// Fix::deleted_key_returns. Before KIP-534 that time was how far the clean segments had moved on.
bool Cleaner::may_forget(const StoredLog& stored, const Batch& batch) const {
  if (batch.base_offset >= may_forget_below_) return false;
  const TopicSettings& settings = log_->settings();
  if (settings.rules.stamps_delete_horizon && !batch.old_format) {
    const auto horizon = stored.delete_horizons.find(batch.base_offset);
    return horizon != stored.delete_horizons.end() && horizon->second <= now_;
  }
  return stored.first_dirty > stored.first_offset() &&
         segment_at(stored, stored.first_dirty - 1).largest_timestamp -
                 segment_at(stored, batch.base_offset).largest_timestamp >=
             settings.compaction.delete_retention;
}

bool Cleaner::must_leave_header(const StoredLog& stored, const Batch& last_piece) const {
  const Offset end = last_piece.end_offset();
  return log_->producers().rests_on(last_piece) || end == log_->high_watermark() ||
         end == stored.end_offset();
}

void Cleaner::stamp(StoredLog& stored, const Batch& batch) const {
  stored.delete_horizons.try_emplace(batch.base_offset,
                                     now_ + log_->settings().compaction.delete_retention);
}

// Cleaner.groupSegmentsBySize, by their sizes before the pass. What is kept ends in the file where
// it did, so the segments after it stay in place.
void Cleaner::replace_segments(StoredLog& stored, Offset up_to) const {
  BatchList batches;
  Bytes position = stored.position_of(up_to) - bytes_in(kept_);
  for (const Batch& batch : kept_)
    batches.push_back({batch, std::exchange(position, position + batch.bytes)});
  for (std::size_t index = stored.batches.find(up_to); index < stored.batches.size(); ++index)
    batches.push_back(stored.batches[index]);

  SmallVector<Segment, 1> segments;
  for (const Segment& each : stored.segments) {
    const bool joins =
        !segments.empty() && each.base_offset < up_to &&
        std::next(&each)->position - segments.back().position <= log_->settings().segment_bytes;
    if (!joins) segments.push_back(each);
    segments.back().largest_timestamp =
        std::max(segments.back().largest_timestamp, each.largest_timestamp);
  }
  stored.batches = std::move(batches);
  for (Segment& each : segments) {
    if (each.base_offset < up_to) each.position = stored.position_of(each.base_offset);
  }
  stored.segments = std::move(segments);
  std::erase_if(stored.snapshots, [&](const ProducerSnapshot& each) {
    return each.offset < up_to && segment_at(stored, each.offset).base_offset != each.offset;
  });
}

}  // namespace highwater::log
