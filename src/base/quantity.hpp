// Numbers with units as people write them: "1m30s", "4GiB", "200MB/s", "5%". No floating point is
// involved, so a text means the same number everywhere.
#pragma once

#include <charconv>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace highwater {

// A value, or the reason why a text does not give one.
template <class T>
struct Parsed {
  std::optional<T> value;
  std::string problem;

  [[nodiscard]] static Parsed refused(std::string why) { return {std::nullopt, std::move(why)}; }
};

// Nothing unless the whole text is an integer in plain digits that T can hold.
template <class T>
[[nodiscard]] std::optional<T> plain_number(std::string_view text) {
  T number{};
  const char* const end = std::to_address(text.end());
  const auto [stop, failure] = std::from_chars(std::to_address(text.begin()), end, number);
  return failure == std::errc{} && stop == end ? std::optional{number} : std::nullopt;
}

// Each comment says what the number counts.
enum class Unit : std::uint8_t {
  count,
  time,          // microseconds
  milliseconds,  // microseconds, written as a number of milliseconds or as a time
  size,          // bytes
  bandwidth,     // bytes a second
  rate,          // millionths of an event a second
  percent,       // hundredths, written as a fraction or a percentage
  chance,        // millionths, written likewise
};

// A number too large for 64 bits comes back as the largest one, for a range check to refuse.
[[nodiscard]] Parsed<std::int64_t> parse_quantity(Unit unit, std::string_view text);
// Exact: it parses back to the same number.
[[nodiscard]] std::string quantity_text(Unit unit, std::int64_t value);

// value * factor / divisor, rounded up and at most the largest 64-bit number. None is negative.
[[nodiscard]] std::int64_t scale_up(std::int64_t value, std::int64_t factor, std::int64_t divisor);

}  // namespace highwater
