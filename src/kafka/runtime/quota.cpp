#include "kafka/runtime/quota.hpp"

namespace highwater {
namespace {

// The defaults of replication.quota.window.size.seconds and replication.quota.window.num.
constexpr Duration quota_window = 1s;
constexpr Duration quota_memory = 11 * quota_window;

}  // namespace

void Quota::record(Instant now, Bytes bytes) {
  while (!samples_.empty() && now - samples_.front().last >= quota_memory) samples_.pop_front();
  if (samples_.empty() || now - samples_.back().start >= quota_window) samples_.push_back({now});
  samples_.back().last = now;
  samples_.back().bytes += bytes;
}

// SimpleRate: since the oldest sample, but over one window at least.
bool Quota::is_exceeded(Instant now) const {
  if (!limit_) return false;
  Bytes bytes = 0;
  Duration span = quota_window;
  for (const Sample& sample : samples_) {
    if (now - sample.last >= quota_memory) continue;
    bytes += sample.bytes;
    span = std::max(span, now - sample.start);
  }
  return limit_->bytes_per_second == 0 ? bytes > 0 : limit_->time_for(bytes) > span;
}

}  // namespace highwater
