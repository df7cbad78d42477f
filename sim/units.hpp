// Simulated time and sizes. All are integers, so that no result depends on rounding.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace highwater::sim {

using Duration = std::chrono::microseconds;

// Names the simulated time line. It has no now(): only a World knows the time.
struct Clock {};
using Instant = std::chrono::time_point<Clock, Duration>;

// Longer than any run, yet so far from overflow that thousands of them can be added up.
inline constexpr Duration forever{std::int64_t{1} << 50};
inline constexpr Instant time_zero{};
inline constexpr Instant never = time_zero + forever;

using Bytes = std::int64_t;

struct Bandwidth {
  Bytes bytes_per_second = 1;

  // Rounded to the nearest microsecond.
  [[nodiscard]] constexpr Duration time_for(Bytes bytes) const {
    const Bytes scaled = std::min(bytes, Bytes{1} << 42U) * 1'000'000;  // cannot overflow
    return std::min(Duration{(scaled + bytes_per_second / 2) / bytes_per_second}, forever);
  }
  auto operator<=>(const Bandwidth&) const = default;
};

// The number behind an id or an epoch.
template <class Enum>
  requires std::is_enum_v<Enum>
[[nodiscard]] constexpr std::underlying_type_t<Enum> raw(Enum value) {
  return static_cast<std::underlying_type_t<Enum>>(value);
}

}  // namespace highwater::sim
