#include "audit/latency.hpp"

#include <algorithm>
#include <bit>

namespace highwater::audit {

void LatencyHistogram::add(Duration latency, std::int64_t count) {
  constexpr int significant_bits = 9;
  const auto value = static_cast<std::uint64_t>(latency.count());
  const int shift = std::max(static_cast<int>(std::bit_width(value)) - significant_bits, 0);
  counts_[Duration{static_cast<std::int64_t>(value >> shift << shift)}] += count;
  total_ += count;
  max_ = std::max(max_, latency);
}

LatencyHistogram& LatencyHistogram::operator+=(const LatencyHistogram& other) {
  for (const auto& [latency, count] : other.counts_) counts_[latency] += count;
  total_ += other.total_;
  max_ = std::max(max_, other.max_);
  return *this;
}

std::optional<Duration> LatencyHistogram::percentile(std::int64_t percent) const {
  if (total_ == 0) return std::nullopt;
  std::int64_t rank = (total_ * percent + 99) / 100;
  if (rank >= total_) return max_;
  for (const auto& [latency, count] : counts_) {
    rank -= count;
    if (rank <= 0) return latency;
  }
  return max_;
}

}  // namespace highwater::audit
