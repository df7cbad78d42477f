#pragma once

#include <algorithm>

#include "kafka/protocol/ids.hpp"
#include "sim/random.hpp"

namespace highwater {

// Kafka's ExponentialBackoff with a multiplier of two. If there is no room to grow, there is no
// jitter either.
struct Backoff {
  Duration initial{};
  Duration max{};
  std::int64_t jitter_percent = 20;
  bool caps_jitter = true;  // at `max`

  [[nodiscard]] Duration after(std::int64_t attempts, sim::Random& random) const {
    if (max <= initial) return max;
    Duration term = initial;
    for (; attempts > 0 && Duration{} < term && term < max; --attempts) term *= 2;
    term = std::min(term, max);
    const Duration jitter = term * jitter_percent / 100;
    const Duration drawn = random.between(term - jitter, term + jitter);
    return caps_jitter ? std::min(drawn, max) : drawn;
  }
};

}  // namespace highwater
