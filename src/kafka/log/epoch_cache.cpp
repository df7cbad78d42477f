#include "kafka/log/epoch_cache.hpp"

namespace highwater::log {

void EpochCache::assign(LeaderEpoch epoch, Offset start) {
  if (!entries_.empty() && entries_.back().epoch == epoch && entries_.back().start <= start) return;
  while (!entries_.empty() && (entries_.back().epoch >= epoch || entries_.back().start >= start)) {
    entries_.pop_back();
  }
  entries_.push_back({epoch, start});
}

void EpochCache::truncate_from_end(Offset end) {
  while (!entries_.empty() && entries_.back().start >= end) entries_.pop_back();
}

void EpochCache::truncate_from_start(Offset start) {
  const auto later = std::ranges::upper_bound(entries_, start, {}, &Entry::start);
  if (later == entries_.begin()) return;
  entries_.erase(entries_.begin(), later - 1);
  entries_.front().start = start;
}

std::optional<LeaderEpoch> EpochCache::latest() const {
  return entries_.empty() ? std::nullopt : std::optional{entries_.back().epoch};
}

std::optional<LeaderEpoch> EpochCache::earliest() const {
  return entries_.empty() ? std::nullopt : std::optional{entries_.front().epoch};
}

std::optional<EpochEnd> EpochCache::end_of(LeaderEpoch epoch, Offset log_end) const {
  if (latest() == epoch) return EpochEnd{epoch, log_end};
  const auto higher = std::ranges::upper_bound(entries_, epoch, {}, &Entry::epoch);
  if (higher == entries_.end()) return std::nullopt;
  return EpochEnd{higher == entries_.begin() ? epoch : (higher - 1)->epoch, higher->start};
}

}  // namespace highwater::log
