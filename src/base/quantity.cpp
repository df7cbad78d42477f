#include "base/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <span>

#include "base/words.hpp"

namespace highwater {
namespace {

using Quantity = Parsed<std::int64_t>;
using UnitName = Named<std::int64_t>;
using Wide = __uint128_t;

constexpr std::int64_t largest_quantity = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t thousand = 1000;
constexpr std::int64_t million = thousand * thousand;
constexpr std::int64_t one_minute = 60 * million;
constexpr std::int64_t one_hour = 60 * one_minute;
constexpr std::int64_t one_day = 24 * one_hour;

// clang-format off
constexpr auto time_units = std::to_array<UnitName>({
    {"us", 1}, {"\u00b5s", 1}, {"\u03bcs", 1}, {"microsecond", 1}, {"microseconds", 1},
    {"ms", thousand}, {"msec", thousand}, {"millis", thousand}, {"millisecond", thousand},
    {"milliseconds", thousand},
    {"s", million}, {"sec", million}, {"secs", million}, {"second", million}, {"seconds", million},
    {"m", one_minute}, {"min", one_minute}, {"mins", one_minute}, {"minute", one_minute},
    {"minutes", one_minute},
    {"h", one_hour}, {"hr", one_hour}, {"hour", one_hour}, {"hours", one_hour},
    {"d", one_day}, {"day", one_day}, {"days", one_day},
});

// The largest first, as size_text wants them.
constexpr auto size_units = std::to_array<UnitName>({
    {"TiB", std::int64_t{1} << 40U}, {"TB", million * million},
    {"GiB", std::int64_t{1} << 30U}, {"GB", thousand * million},
    {"MiB", std::int64_t{1} << 20U}, {"MB", million},
    {"KiB", 1024}, {"KB", thousand},
    {"B", 1}, {"byte", 1}, {"bytes", 1}, {"", 1},
});

constexpr auto bit_rate_units = std::to_array<UnitName>({
    {"Gbit/s", 125 * million}, {"Mbit/s", 125 * thousand}, {"Kbit/s", 125},
    {"Gbps", 125 * million}, {"Mbps", 125 * thousand}, {"Kbps", 125},
});
// clang-format on

// digits * 10^exponent
struct Decimal {
  bool negative = false;
  Wide digits = 0;
  std::int64_t exponent = 0;
};

struct Scaled {
  std::int64_t value = 0;
  bool exact = true;
};

bool starts_with_digit(std::string_view text) {
  return !text.empty() && text.front() >= '0' && text.front() <= '9';
}

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::int64_t take_exponent(std::string_view& text) {
  if (!text.starts_with('e') && !text.starts_with('E')) return 0;
  std::string_view rest = text.substr(1);
  const bool negative = take_sign(rest);
  if (!starts_with_digit(rest)) return 0;
  std::int64_t exponent = 0;
  for (; starts_with_digit(rest); rest.remove_prefix(1)) {
    exponent = std::min(exponent * 10 + (rest.front() - '0'), thousand * million);
  }
  text = rest;
  return negative ? -exponent : exponent;
}

// Removes a number, and the blanks after it, from the front of the text.
std::optional<Decimal> take_decimal(std::string_view& text) {
  constexpr Wide precision = Wide{1} << 72U;  // leaves room to multiply by any unit
  Decimal decimal{.negative = take_sign(text)};
  bool any_digit = false;
  bool in_fraction = false;
  for (; starts_with_digit(text) || (!in_fraction && text.starts_with('.'));
       text.remove_prefix(1)) {
    if (text.front() == '.') {
      in_fraction = true;
      continue;
    }
    any_digit = true;
    const bool kept = decimal.digits < precision;
    if (kept) decimal.digits = decimal.digits * 10 + static_cast<unsigned>(text.front() - '0');
    if (kept && in_fraction) --decimal.exponent;
    if (!kept && !in_fraction) ++decimal.exponent;
  }
  if (!any_digit) return std::nullopt;
  decimal.exponent += take_exponent(text);
  text = trimmed(text);
  return decimal;
}

Scaled scaled(const Decimal& decimal, std::int64_t factor) {
  constexpr auto ceiling = static_cast<Wide>(largest_quantity);
  Wide value = decimal.digits * static_cast<Wide>(factor);
  bool exact = true;
  for (auto power = decimal.exponent; power > 0 && value != 0 && value <= ceiling; --power) {
    value *= 10;
  }
  for (auto power = decimal.exponent; power < 0 && value != 0; ++power) {
    exact = exact && value % 10 == 0;
    value = (value + (power == -1 ? 5 : 0)) / 10;
  }
  const auto magnitude = static_cast<std::int64_t>(std::min(value, ceiling));
  return {decimal.negative ? -magnitude : magnitude, exact};
}

// Rounds, but never turns something into nothing.
Quantity rounded(std::string_view text, const Decimal& decimal, std::int64_t factor) {
  const Scaled result = scaled(decimal, factor);
  if (result.value == 0 && !result.exact)
    return Quantity::refused(in_quotes(text) + " is too small");
  return {result.value};
}

Quantity not_a(std::string_view what, std::string_view text) {
  const bool has_comma = text.find(',') != std::string_view::npos;
  return Quantity::refused(
      fmt::format("{} is not {}{}", in_quotes(text), what,
                  has_comma ? "; write numbers without commas, with a point for a fraction" : ""));
}

Quantity parse_count(std::string_view text) {
  std::string_view rest = text;
  const auto decimal = take_decimal(rest);
  const Scaled result = decimal ? scaled(*decimal, 1) : Scaled{.exact = false};
  if (!rest.empty() || !result.exact) return not_a("a whole number", text);
  return {result.value};
}

Quantity parse_time(std::string_view text) {
  constexpr std::string_view a_time = R"(a duration such as "250ms", "10s" or "1m30s")";
  std::string_view rest = text;
  std::int64_t total = 0;
  std::int64_t previous_unit = largest_quantity;
  do {
    const auto decimal = take_decimal(rest);
    if (!decimal || rest.starts_with(',')) return not_a(a_time, text);
    if (decimal->negative) return Quantity::refused("a duration cannot be negative");
    if (rest.empty() && decimal->digits == 0) return {total};
    if (rest.empty()) {
      return Quantity::refused(in_quotes(text) + " lacks a unit; add us, ms, s, m, h or d");
    }
    const std::string_view word = rest.substr(0, rest.find_first_of("0123456789. "));
    const UnitName* const unit = row_named(time_units, word);
    if (unit == nullptr) {
      return Quantity::refused(fmt::format("unknown unit {} in {}; use us, ms, s, m, h or d",
                                           in_quotes(word), in_quotes(text)));
    }
    if (unit->value >= previous_unit) return not_a(a_time, text);
    previous_unit = unit->value;
    const Scaled part = scaled(*decimal, unit->value);
    if (part.value == 0 && !part.exact) {
      return Quantity::refused(in_quotes(text) + " is shorter than the clock's microsecond");
    }
    total += std::min(part.value, largest_quantity - total);
    rest = trimmed(rest.substr(word.size()));
  } while (!rest.empty());
  return {total};
}

Quantity parse_milliseconds(std::string_view text) {
  std::string_view rest = text;
  const auto decimal = take_decimal(rest);
  return decimal && rest.empty() ? rounded(text, *decimal, thousand) : parse_time(text);
}

Quantity parse_size(std::string_view text) {
  std::string_view rest = text;
  const auto decimal = take_decimal(rest);
  const UnitName* const unit = row_named(size_units, rest);
  if (!decimal || unit == nullptr) {
    return not_a(R"(a size such as "100B", "1KB" (1000 bytes) or "4GiB")", text);
  }
  if (unit->value == 1 && !scaled(*decimal, 1).exact) return not_a("a whole number of bytes", text);
  return rounded(text, *decimal, unit->value);
}

Quantity parse_bandwidth(std::string_view text) {
  std::string_view rest = text;
  const auto decimal = take_decimal(rest);
  const std::size_t slash = rest.find('/');
  const std::string_view size = trimmed(rest.substr(0, slash));
  if (size == "Kb" || size == "Mb" || size == "Gb" || size.ends_with("Bps")) {
    return Quantity::refused(fmt::format("{0} could mean bits or bytes; write {1}bit/s or {1}B/s",
                                         in_quotes(text), size.substr(0, 1)));
  }
  const UnitName* unit = row_named(bit_rate_units, rest);
  if (unit == nullptr && slash != std::string_view::npos && !size.empty() &&
      equal_ignoring_case(trimmed(rest.substr(slash + 1)), "s")) {
    unit = row_named(size_units, size);
  }
  if (!decimal || unit == nullptr) {
    return not_a(R"(a bandwidth such as "200MB/s" or "1Gbit/s")", text);
  }
  return rounded(text, *decimal, unit->value);
}

Quantity parse_rate(std::string_view text) {
  std::string_view rest = text;
  const auto decimal = take_decimal(rest);
  if (!decimal || !(rest.empty() || equal_ignoring_case(rest, "/s")))
    return not_a("a number", text);
  return rounded(text, *decimal, million);
}

Quantity parse_fraction(std::string_view text, std::int64_t whole) {
  std::string_view rest = text;
  const auto decimal = take_decimal(rest);
  if (!decimal || !(rest.empty() || rest == "%")) {
    return not_a(R"(a fraction such as 0.05 or "5%")", text);
  }
  return rounded(text, *decimal, rest.empty() ? whole : whole / 100);
}

// `one` is a power of ten.
std::string decimal_text(std::int64_t value, std::int64_t one) {
  const auto [whole, fraction] = std::lldiv(value, one);
  const std::string_view sign = value < 0 && whole == 0 ? "-" : "";
  if (fraction == 0) return std::to_string(whole);
  std::string digits = std::to_string(one + std::llabs(fraction)).substr(1);
  digits.erase(digits.find_last_not_of('0') + 1);
  return fmt::format("{}{}.{}", sign, whole, digits);
}

std::string time_text(std::int64_t micros) {
  if (micros >= one_day && micros % one_day == 0) return fmt::format("{}d", micros / one_day);
  if (micros >= one_hour && micros % one_hour == 0) return fmt::format("{}h", micros / one_hour);
  if (micros >= 5 * one_minute && micros % one_minute == 0) {
    return fmt::format("{}m", micros / one_minute);
  }
  if (micros >= million || micros == 0) return decimal_text(micros, million) + "s";
  if (micros >= thousand) return decimal_text(micros, thousand) + "ms";
  return fmt::format("{}us", micros);
}

std::string size_text(std::int64_t bytes) {
  for (const UnitName& unit : size_units) {
    if (bytes != 0 && bytes % unit.value == 0) {
      return fmt::format("{}{}", bytes / unit.value, unit.name);
    }
  }
  return "0B";
}

}  // namespace

Parsed<std::int64_t> parse_quantity(Unit unit, std::string_view text) {
  text = trimmed(text);
  switch (unit) {
    case Unit::count: return parse_count(text);
    case Unit::time: return parse_time(text);
    case Unit::milliseconds: return parse_milliseconds(text);
    case Unit::size: return parse_size(text);
    case Unit::bandwidth: return parse_bandwidth(text);
    case Unit::rate: return parse_rate(text);
    case Unit::percent: return parse_fraction(text, 100);
    case Unit::chance: return parse_fraction(text, million);
  }
  HW_UNREACHABLE();
}

std::string quantity_text(Unit unit, std::int64_t value) {
  switch (unit) {
    case Unit::count: return std::to_string(value);
    case Unit::time: return time_text(value);
    case Unit::milliseconds: return decimal_text(value, thousand);
    case Unit::size: return size_text(value);
    case Unit::bandwidth: return size_text(value) + "/s";
    case Unit::percent: return decimal_text(value, 100);
    case Unit::rate:
    case Unit::chance: return decimal_text(value, million);
  }
  HW_UNREACHABLE();
}

std::int64_t scale_up(std::int64_t value, std::int64_t factor, std::int64_t divisor) {
  const auto by = static_cast<Wide>(divisor);
  const Wide result = (static_cast<Wide>(value) * static_cast<Wide>(factor) + by - 1) / by;
  return static_cast<std::int64_t>(std::min(result, static_cast<Wide>(largest_quantity)));
}

}  // namespace highwater
