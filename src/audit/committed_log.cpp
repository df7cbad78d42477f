#include "audit/committed_log.hpp"

#include <algorithm>

#include "sim/assert.hpp"

namespace highwater::audit {

[[gnu::flatten]] Offset CommittedLog::match(const log::StoredLog* stored, Offset known) const {
  Offset matched = std::clamp(known, start_, end_);
  if (stored == nullptr || matched == end_) return matched;
  std::size_t ours = batches_.find(matched);
  std::size_t theirs = stored->batches.find(matched);
  for (; ours < batches_.size() && theirs < stored->batches.size(); ++ours, ++theirs) {
    const Batch& batch = batches_[ours].batch;
    if (batch != stored->batches[theirs].batch) break;
    matched = batch.end_offset();
  }
  return matched;
}

bool CommittedLog::was_dropped(const Batch& batch) const {
  return std::ranges::find(dropped_, batch, &DroppedBatch::batch) != dropped_.end();
}

const CommittedLog::Break* CommittedLog::break_after(LeaderEpoch epoch) const {
  const auto found =
      std::ranges::find_if(breaks_, [epoch](const Break& each) { return each.epoch > epoch; });
  return found == breaks_.end() ? nullptr : &*found;
}

void CommittedLog::commit(const Batch& batch) {
  HW_ASSERT(batch.base_offset == end_);
  // With the position that replicas give it, the list can share their memory.
  batches_.push_back({batch, batches_.empty() ? 0 : batches_.back().end_position()});
  end_ = batch.end_offset();
}

void CommittedLog::drop(const Batch& batch, Excuse excuse) {
  dropped_.push_back({batch, excuse});
  dropped_below_ = std::max(dropped_below_, batch.end_offset());
}

void CommittedLog::cut(Offset offset, Offset resume, const Break& cause) {
  const std::size_t kept = batches_.find(offset);
  for (std::size_t index = kept; index < batches_.size(); ++index) {
    drop(batches_[index].batch, cause.excuse);
  }
  batches_.keep_first(kept);
  HW_ASSERT(batches_.empty() || resume == offset);
  if (batches_.empty()) start_ = resume;
  end_ = rewound_to_ = resume;
  breaks_.push_back(cause);
}

void CommittedLog::expire_first() {
  if (batches_.front().batch.base_offset < dropped_below_) {
    for (DroppedBatch& each : dropped_) each.has_expired |= each.batch == batches_.front().batch;
  }
  start_ = batches_.front().batch.end_offset();
  batches_.drop_first(1);
}

CommittedLog CommittedLog::successor() const {
  CommittedLog later;
  later.dropped_ = dropped_;
  return later;
}

}  // namespace highwater::audit
