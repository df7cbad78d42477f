#include "sim/long_link.hpp"

#include <algorithm>

namespace highwater::sim {
namespace {

constexpr Bytes largest_interleaved = Bytes{64} * 1024;

}  // namespace

// Messages travel whole here, where TCP interleaves packets. So that a heartbeat does not wait for
// megabytes of another flow, a small message gets its flow's fair share, and the large ones pay.
Instant LongLink::transmit(std::uint32_t flow, Instant ready, Bytes bytes) {
  const Duration alone = spec_.bandwidth.time_for(bytes);
  busy_until_ = std::min(std::max(busy_until_, ready) + alone, never);
  std::erase_if(flows_, [ready](const auto& each) { return each.second <= ready; });
  auto own = std::ranges::find_if(flows_, [flow](const auto& each) { return each.first == flow; });
  if (own == flows_.end()) own = flows_.emplace(own, flow, ready);
  own->second = bytes <= largest_interleaved
                    ? std::min(busy_until_, own->second + alone * std::ssize(flows_))
                    : busy_until_;
  return own->second;
}

// An idle connection sends one window at once, and each further one a round trip later.
Instant LongLink::pace(Instant& paced_until, Instant ready, Bytes bytes) const {
  paced_until =
      std::min(std::max(paced_until, ready) + spec_.connection_bandwidth().time_for(bytes), never);
  return std::max(ready, paced_until - 2 * spec_.latency);
}

void LongLink::clear_reservations(Instant now) {
  busy_until_ = std::min(busy_until_, now);
  flows_.clear();
}

}  // namespace highwater::sim
