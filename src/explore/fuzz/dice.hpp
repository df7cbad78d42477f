#pragma once

#include <algorithm>
#include <bit>
#include <initializer_list>
#include <utility>

#include "kafka/protocol/ids.hpp"
#include "sim/random.hpp"

namespace highwater::explore {

// The fuzzer's choices. Draw each in a statement of its own, or within one pair of braces:
// compilers evaluate a call's arguments in different orders.
class Dice : public sim::Random {
 public:
  explicit Dice(sim::Random random) : sim::Random(random) {}

  bool percent(std::int64_t chance) { return below(100) < chance; }

  template <class Value>
  Value one_of(std::initializer_list<Value> values) {
    return values.begin()[index_in(values)];
  }

  template <class Container>
  const auto& one_in(const Container& values) {
    return values[index_in(values)];
  }

  // Each value with its weight. At least one weight must be positive.
  template <class Weighted>
  auto weighted(const Weighted& choices) {
    std::int64_t total = 0;
    for (const auto& [value, weight] : choices) total += weight;
    std::int64_t point = below(total);
    const auto chosen =
        std::ranges::find_if(choices, [&](const auto& each) { return (point -= each.second) < 0; });
    return chosen->first;
  }

  // Every doubling between the two is as likely as any other, since windows come in all sizes.
  Duration any_scale(Duration low, Duration high) {
    if (high <= low) return low;
    const auto doublings = std::bit_width(static_cast<std::uint64_t>(high / low));
    const Duration floor = low * (std::int64_t{1} << below(static_cast<std::int64_t>(doublings)));
    return between(std::min(floor, high), std::min(2 * floor, high));
  }
};

}  // namespace highwater::explore
