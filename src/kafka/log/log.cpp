#include "kafka/log/log.hpp"
#include "kafka/log/cleaner.hpp"

#include <algorithm>

namespace highwater::log {

Log::Log(StoredLog stored, const TopicSettings& settings, Instant now)
    : stored_(std::move(stored)),
      start_(stored_.first_offset()),
      end_(stored_.end_offset()),
      recovery_point_(std::min(stored_.checkpoints.recovery_point, end_)),
      last_flush_(now) {
  set_settings(settings);
}

// Log.initializeLeaderEpochCache
void Log::set_settings(const TopicSettings& settings) {
  settings_ = settings;
  if (!has_epoch_cache()) stored_.epochs = {};
}

Log Log::create(Context& context, const TopicSettings& settings, Volume volume, TopicUuid topic) {
  return {{.file = context.create_file(volume), .volume = volume, .topic = topic},
          settings,
          context.now()};
}

// Nothing above the high watermark is dropped here: only the leader can say what has to go.
Log Log::load(Context& context, StoredLog stored, const TopicSettings& settings) {
  const Checkpoints checkpoints = stored.checkpoints;
  Log log{std::move(stored), settings, context.now()};
  if (log.end_ < checkpoints.log_start) {
    log.truncate_fully_and_start_at(context, checkpoints.log_start);
  } else {
    log.after_cut(context);
  }
  log.set_high_watermark(std::max(checkpoints.high_watermark, checkpoints.log_start));
  log.raise_start_offset(checkpoints.log_start);
  if (settings.rules.fixes.has(Fix::expired_log_rewinds)) log.recall_last_epoch();
  log.reload_producer_state();
  log.assert_order();
  return log;
}

// Once the log start has reached the end, the cache's one entry lies there, and loading drops it.
// Kafka goes on without an epoch, even if the records are back because the checkpoint is stale.
void Log::recall_last_epoch() {
  if (!latest_epoch() && !stored_.batches.empty()) note_epoch_of(stored_.batches.back().batch);
}

// Recovery ends in a snapshot, as a clean stop does, and the opened log reads that. So however the
// last process ended, only each producer's last batch is still known for a duplicate.
void Log::reload_producer_state() {
  producers_ = producers_.snapshot();
  std::erase_if(stored_.snapshots, [this](const ProducerSnapshot& each) {
    return each.offset != end_ &&
           !std::ranges::binary_search(stored_.segments, each.offset, {}, &Segment::base_offset);
  });
}

Bytes Log::recovery_position(const StoredLog& stored) {
  const auto later = std::ranges::upper_bound(stored.segments, stored.checkpoints.recovery_point,
                                              {}, &Segment::base_offset);
  return (later == stored.segments.begin() ? later : later - 1)->position;
}

AppendResult Log::append_as_leader(Context& context, Batch batch, LeaderEpoch epoch,
                                   std::optional<VerificationGuard> guard) {
  if (batch.bytes > settings_.max_message_bytes) return {.error = Error::message_too_large};
  batch.old_format = settings_.has_old_format();
  if (batch.old_format && batch.producer_id != no_producer_id)
    return {.error = Error::unsupported_for_message_format};
  if (batch.bytes > settings_.segment_bytes) return {.error = Error::record_list_too_large};
  if (const std::optional<Offset> first_copy = find_duplicate(batch))
    return {.base_offset = *first_copy, .is_duplicate = true};
  const Error error =
      batch.kind == Batch::Kind::plain ? check_sequence(batch) : check_transaction(batch, guard);
  if (error != Error::none) return {.error = error};
  batch.base_offset = end_;
  batch.leader_epoch = epoch;
  return append(context, batch);
}

// No truncation reaches below the leader's log start, so a first copy there may be one that was
// never committed. Kafka takes it for good.
std::optional<Offset> Log::find_duplicate(const Batch& batch) const {
  if (batch.is_marker() || batch.base_sequence == Batch::no_sequence) return std::nullopt;
  const std::optional<Offset> first_copy = producers_.find_duplicate(batch);
  const bool is_doubted = first_copy && *first_copy + batch.records.count <= start_ &&
                          settings_.rules.fixes.has(Fix::stale_duplicate_acknowledged);
  return is_doubted ? std::nullopt : first_copy;
}

// Before KIP-360, a producer that the log did not know had to start at 0.
Error Log::check_sequence(const Batch& batch) const {
  const LogRules& rules = settings_.rules;
  if (rules.accepts_unknown_producers || batch.base_sequence <= 0 ||
      producers_.knows(batch.producer_id))
    return producers_.check_sequence(batch);
  return rules.names_unknown_producers ? Error::unknown_producer_id
                                       : Error::out_of_order_sequence_number;
}

// UnifiedLog.analyzeAndValidateProducerState. Before KIP-890 any write could open a transaction,
// even one whose marker had come and gone.
Error Log::check_transaction(const Batch& batch, std::optional<VerificationGuard> guard) const {
  if (batch.is_marker())
    return producers_.check_marker(
        batch, batch.raises_epoch && settings_.rules.fixes.has(Fix::kafka_19446));
  const ProducerIdentity producer{batch.producer_id, batch.producer_epoch};
  if (producers_.is_fenced(producer)) return Error::invalid_producer_epoch;
  if (guard && !producers_.has_open_transaction(producer) &&
      !verifications_.holds(producer.id, *guard))
    return Error::invalid_txn_state;
  return verifications_.is_early(batch, producers_) ? Error::out_of_order_sequence_number
                                                    : check_sequence(batch);
}

void Log::note_producer_of(const Batch& batch) {
  if (batch.kind != Batch::Kind::plain) [[unlikely]]
    verifications_.note_appended(batch);
  if (!batch.is_marker()) [[likely]] {
    producers_.update(batch);
    return;
  }
  const std::optional<Offset> start = producers_.end_transaction(batch);
  std::vector<AbortedTransaction>& index = stored_.aborted;
  const bool is_listed = !index.empty() && index.back().marker >= batch.base_offset;
  if (start && batch.kind == Batch::Kind::abort_marker && !is_listed)
    index.push_back({batch.producer_id, *start, batch.base_offset});
}

void Log::begin_epoch(LeaderEpoch epoch) {
  if (has_epoch_cache()) stored_.epochs.assign(epoch, end_);
}

// Messages of the old format name no epoch, so a cache that stayed would be wrong about them.
void Log::note_epoch_of(const Batch& batch) {
  if (!batch.old_format && has_epoch_cache()) {
    // Kafka lets a later epoch that has no records here take the batch's own epoch along with it.
    if (settings_.rules.fixes.has(Fix::empty_epoch_moves_start) &&
        latest_epoch() > batch.leader_epoch)
      stored_.epochs.truncate_from_end(batch.base_offset);
    stored_.epochs.assign(batch.leader_epoch, batch.base_offset);
  } else if (settings_.rules.old_messages_clear_epochs) {
    stored_.epochs = {};
  }
}

AppendResult Log::append_as_follower(Context& context, const Batch& batch) {
  return append(context, batch);
}

[[gnu::flatten]] AppendResult Log::append(Context& context, const Batch& batch) {
  HW_ASSERT(batch.base_offset >= end_ && batch.end_offset() > end_);
  const sim::WriteResult written = context.append(stored_.file, batch.bytes);
  if (written == sim::WriteResult::failed) return {.error = Error::kafka_storage_error};

  const bool rolled = should_roll(batch);
  if (rolled) roll();
  Segment& active = stored_.segments.back();
  if (active.base_offset == end_) first_in_segment_ = active.largest_timestamp = batch.timestamp;
  active.largest_timestamp = std::max(active.largest_timestamp, batch.timestamp);
  note_epoch_of(batch);
  stored_.add(batch);
  note_producer_of(batch);
  end_ = batch.end_offset();
  return {.base_offset = batch.base_offset,
          .work = {.throttled = written == sim::WriteResult::throttled,
                   .flush = end_ - recovery_point_ >= settings_.flush_messages,
                   .rolled = rolled}};
}

bool Log::should_roll(const Batch& batch) const {
  const Bytes size = stored_.end_position() - stored_.segments.back().position;
  const Duration age = batch.timestamp - first_in_segment_;
  const bool is_old = age > settings_.segment_age ||
                      (settings_.compaction.compacts && age > settings_.compaction.max_lag);
  return size > 0 && !batch.continues && (size + batch.bytes > settings_.segment_bytes || is_old);
}

void Log::roll() {
  stored_.segments.push_back({.base_offset = end_, .position = stored_.end_position()});
  take_producer_snapshot();
}

void Log::assert_order() const {
  HW_ASSERT(start_ <= high_watermark_ && high_watermark_ <= end_);
  HW_ASSERT(recovery_point_ <= end_);
}

void Log::set_high_watermark(Offset offset) {
  high_watermark_ = std::clamp(offset, start_, end_);
  producers_.note_high_watermark(high_watermark_);
}

void Log::raise_start_offset(Offset offset) {
  if (offset <= start_ || offset > high_watermark_) return;
  start_ = offset;
  stored_.epochs.truncate_from_start(offset);
  if (!settings_.rules.producers_outlive_records) producers_.forget_below(offset);
  assert_order();
}

std::vector<Batch> Log::truncate_to(Context& context, Offset offset) {
  if (offset >= end_) {
    stored_.epochs.truncate_from_end(end_);  // an epoch in which this replica led and wrote nothing
    return {};
  }
  if (offset < stored_.first_offset()) return truncate_fully_and_start_at(context, offset);
  stored_.split_backlog(offset);
  std::vector<Batch> removed = stored_.keep_batches(stored_.batches.find(offset));
  after_cut(context);
  return removed;
}

std::vector<Batch> Log::truncate_fully_and_start_at(Context& context, Offset offset) {
  if (const Bytes size = stored_.end_position() - stored_.segments.front().position; size > 0)
    context.linger(stored_.volume, size, settings_.delete_delay);
  std::vector<Batch> removed = stored_.keep_batches(0);
  stored_.segments = {{.base_offset = offset, .position = stored_.end_position()}};
  stored_.epochs = {};
  stored_.snapshots.clear();
  start_ = offset;
  after_cut(context);
  return removed;
}

// Brings everything else into line with stored batches that end earlier than they did.
void Log::after_cut(Context& context) {
  context.truncate(stored_.file, stored_.end_position());
  end_ = stored_.end_offset();
  start_ = std::min(start_, end_);
  recovery_point_ = std::clamp(recovery_point_, stored_.first_offset(), end_);
  stored_.checkpoints.recovery_point = std::min(stored_.checkpoints.recovery_point, end_);
  stored_.epochs.truncate_from_end(end_);
  set_high_watermark(high_watermark_);
  reload_active_timestamps();
  rebuild_producer_state();
  assert_order();
}

// Rolling and retention go by the batches that are left (LogSegment.truncateTo).
void Log::reload_active_timestamps() {
  const BatchList& batches = stored_.batches;
  Segment& active = stored_.segments.back();
  const std::size_t first = batches.find(active.base_offset);
  if (first < batches.size()) first_in_segment_ = batches[first].batch.timestamp;
  active.largest_timestamp = first < batches.size() ? first_in_segment_ : Instant{};
  for (std::size_t index = first; index < batches.size(); ++index) {
    active.largest_timestamp = std::max(active.largest_timestamp, batches[index].batch.timestamp);
  }
}

// ProducerStateManager.truncateAndReload. A snapshot at the log's start goes too, and with it any
// producer whose batches retention has taken.
void Log::rebuild_producer_state() {
  auto& snapshots = stored_.snapshots;
  std::erase_if(snapshots, [this](const ProducerSnapshot& each) {
    return each.offset <= start_ || each.offset > end_;
  });
  producers_ = snapshots.empty() ? ProducerStates{} : snapshots.back().states;
  const Offset replay_from = snapshots.empty() ? start_ : snapshots.back().offset;
  const BatchList& batches = stored_.batches;
  for (std::size_t index = batches.find(replay_from); index < batches.size(); ++index) {
    note_producer_of(batches[index].batch);
  }
  producers_.note_high_watermark(high_watermark_);
  take_producer_snapshot();
}

void Log::take_producer_snapshot() {
  if (!stored_.snapshots.empty() && stored_.snapshots.back().offset == end_) return;
  stored_.snapshots.push_back({end_, producers_.snapshot()});
}

bool Log::flush(Context& context, Offset offset, Tag tag) {
  if (offset <= recovery_point_) return false;
  HW_ASSERT(offset <= end_);
  context.fsync(stored_.file, tag, stored_.position_of(offset));
  recovery_point_ = offset;
  last_flush_ = context.now();
  return true;
}

// A segment goes whole, oldest first, and only once all of it is below the high watermark.
std::size_t Log::count_deletable_segments(Instant now) const {
  const auto& segments = stored_.segments;
  std::size_t count = 0;
  for (; count < segments.size(); ++count) {
    const bool is_active = count + 1 == segments.size();
    const Offset end = is_active ? end_ : segments[count + 1].base_offset;
    const Bytes rest = is_active ? 0 : stored_.end_position() - segments[count + 1].position;
    const bool expired = rest >= settings_.retention_bytes ||
                         now - segments[count].largest_timestamp > settings_.retention_time;
    const bool breached = (!is_active && end <= start_) || (expired && settings_.deletes);
    if (!breached || end > high_watermark_ || end == segments[count].base_offset) break;
  }
  return count;
}

bool Log::delete_old_segments(Context& context) {
  const std::size_t count = count_deletable_segments(context.now());
  if (count == 0) return false;
  if (count == stored_.segments.size()) roll();
  auto& segments = stored_.segments;
  context.linger(stored_.volume, segments[count].position - segments.front().position,
                 settings_.delete_delay);
  segments.erase(segments.begin(), segments.begin() + static_cast<std::ptrdiff_t>(count));
  const Offset first = stored_.first_offset();
  HW_ASSERT(first <= high_watermark_);  // retention takes only what is committed
  stored_.batches.drop_first(stored_.batches.find(first));
  std::erase_if(stored_.snapshots, [first](const auto& each) { return each.offset < first; });
  std::erase_if(stored_.aborted, [first](const auto& each) { return each.marker < first; });
  stored_.delete_horizons.erase(stored_.delete_horizons.begin(),
                                stored_.delete_horizons.lower_bound(first));
  context.delete_front(stored_.file, segments.front().position);
  recovery_point_ = std::max(recovery_point_, first);
  raise_start_offset(first);
  return true;
}

LogCleaned Log::clean(Context& context, PartitionId id, Offset up_to, Offset may_forget_below) {
  const RecordKeys keys = context.keys_in(id);
  LogCleaned cleaned =
      Cleaner{*this, keys, context.now(), may_forget_below}.rewrite(stored_, up_to);
  context.replace_front(stored_.file, stored_.segments.front().position,
                        stored_.position_of(up_to));
  cleaned.partition = id;
  return cleaned;
}

}  // namespace highwater::log
