#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/quantity.hpp"
#include "scenario/load/read.hpp"

namespace highwater::explore {

inline constexpr std::int64_t most_sweep_runs = 100'000;

// One thing that a sweep varies.
struct Axis {
  std::string key;  // as for --set; or `kafka`, `mode`, `without` or `with`
  std::vector<std::string> values;

  // Whether it moves a step of the timeline. Its values are then in order of time.
  [[nodiscard]] bool is_moment() const;
  void apply(std::size_t index, scenario::Overrides& overrides) const;
};

// From "KEY=A,B" or "KEY=FROM..TO/STEP", or a mix of the two.
[[nodiscard]] Parsed<Axis> parse_axis(std::string_view text);

}  // namespace highwater::explore
