#pragma once

#include <vector>

#include "kafka/log/stored_log.hpp"
#include "kafka/log/verifications.hpp"
#include "kafka/runtime/context.hpp"

namespace highwater::log {

// What an append leaves for its caller to do.
struct DiskWork {
  bool throttled = false;  // wait for the kernel's writeback
  bool flush = false;      // flush.messages is reached: flush, and wait for it
  bool rolled = false;     // flush the closed segments, in the background
};

struct AppendResult {
  Error error = Error::none;
  Offset base_offset;  // for a duplicate, where the first copy is
  bool is_duplicate = false;
  DiskWork work;
};

// One replica's log, open in a running broker. Kafka's UnifiedLog.
// Invariant: start_offset() <= high_watermark() <= end_offset().
class Log {
 public:
  static Log create(Context& context, const TopicSettings& settings, Volume volume = {},
                    TopicUuid topic = first_topic_uuid);
  // Opens what an earlier process left, however it ended (LogLoader).
  static Log load(Context& context, StoredLog stored, const TopicSettings& settings);
  // Where loading after an unclean stop starts to read the file.
  [[nodiscard]] static Bytes recovery_position(const StoredLog& stored);

  [[nodiscard]] Offset start_offset() const { return start_; }
  // LogManager.checkpointLogStartOffsetsInDir leaves out a start that the first segment's name
  // gives.
  [[nodiscard]] Offset start_to_checkpoint() const {
    return start_ > stored_.first_offset() ? start_ : Offset{};
  }
  [[nodiscard]] Offset end_offset() const { return end_; }
  [[nodiscard]] Offset high_watermark() const { return high_watermark_; }
  // No record below it belongs to a transaction that is undecided.
  [[nodiscard]] Offset last_stable_offset() const {
    return std::clamp(producers_.first_unstable_offset().value_or(high_watermark_), start_,
                      high_watermark_);
  }
  [[nodiscard]] const ProducerStates& producers() const { return producers_; }
  [[nodiscard]] Offset recovery_point() const { return recovery_point_; }
  [[nodiscard]] const TopicSettings& settings() const { return settings_; }
  void set_settings(const TopicSettings& settings);
  [[nodiscard]] const StoredLog& stored() const { return stored_; }
  [[nodiscard]] std::optional<LeaderEpoch> latest_epoch() const { return stored_.epochs.latest(); }
  [[nodiscard]] std::optional<EpochEnd> end_of(LeaderEpoch epoch) const {
    return stored_.epochs.end_of(epoch, end_);
  }

  // Validates the batch, and gives it its offset and the leader's epoch.
  // Without a guard, nobody has asked whether it belongs to a transaction.
  AppendResult append_as_leader(Context& context, Batch batch, LeaderEpoch epoch,
                                std::optional<VerificationGuard> guard = {});
  VerificationGuard begin_verification(ProducerIdentity producer, std::int32_t sequence,
                                       bool has_version_2) {
    return producers_.has_open_transaction(producer)
               ? no_guard
               : verifications_.begin(producer, sequence, has_version_2);
  }
  // The batch must begin at the log's end, or beyond it where the leader's log is compacted.
  AppendResult append_as_follower(Context& context, const Batch& batch);
  void begin_epoch(LeaderEpoch epoch);

  // Clamped to the log. It can fall.
  void set_high_watermark(Offset offset);
  void raise_start_offset(Offset offset);

  // Both return the batches that went. A batch that holds `offset` goes whole.
  std::vector<Batch> truncate_to(Context& context, Offset offset);
  std::vector<Batch> truncate_fully_and_start_at(Context& context, Offset offset);

  // Starts an fsync of everything below `offset`, if any of that is not yet flushed.
  bool flush(Context& context, Offset offset, Tag tag);
  [[nodiscard]] Offset active_segment_base() const { return stored_.segments.back().base_offset; }
  [[nodiscard]] bool is_flush_overdue(Instant now) const {
    return now - last_flush_ >= settings_.flush_interval;
  }

  // Retention. Returns whether any segment went.
  bool delete_old_segments(Context& context);
  // Compaction, of the segments below `up_to`. See cleaner.hpp.
  LogCleaned clean(Context& context, PartitionId id, Offset up_to, Offset may_forget_below);
  void expire_producers(Instant last_seen_by) { producers_.expire(last_seen_by); }

  Checkpoints& checkpoints() { return stored_.checkpoints; }
  // Without topic ids, the files of an earlier topic pass for those of a later one.
  void pass_for(TopicUuid topic) { stored_.topic = topic; }
  void write_topic_id() { stored_.has_topic_id = true; }
  void take_producer_snapshot();
  StoredLog release() && { return std::move(stored_); }

 private:
  Log(StoredLog stored, const TopicSettings& settings, Instant now);

  AppendResult append(Context& context, const Batch& batch);
  [[nodiscard]] Error check_sequence(const Batch& batch) const;
  [[nodiscard]] Error check_transaction(const Batch& batch,
                                        std::optional<VerificationGuard> guard) const;
  void note_producer_of(const Batch& batch);
  [[nodiscard]] bool has_epoch_cache() const {
    return !settings_.has_old_format() || !settings_.rules.old_format_drops_epochs;
  }
  void note_epoch_of(const Batch& batch);
  [[nodiscard]] bool should_roll(const Batch& batch) const;
  void roll();
  void after_cut(Context& context);
  void assert_order() const;
  void reload_active_timestamps();
  void rebuild_producer_state();
  void recall_last_epoch();
  void reload_producer_state();
  [[nodiscard]] std::optional<Offset> find_duplicate(const Batch& batch) const;
  [[nodiscard]] std::size_t count_deletable_segments(Instant now) const;

  StoredLog stored_;
  TopicSettings settings_;
  ProducerStates producers_;
  Verifications verifications_;
  Offset start_;
  Offset end_;
  Offset high_watermark_;
  // An fsync up to here has been started. The disk's queue is in order, so a checkpoint of this
  // value cannot overtake it.
  Offset recovery_point_;
  Instant last_flush_;
  Instant first_in_segment_;  // the timestamp that the active segment's age counts from
};

}  // namespace highwater::log
