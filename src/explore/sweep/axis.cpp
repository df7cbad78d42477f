#include "explore/sweep/axis.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "base/words.hpp"
#include "kafka/protocol/ids.hpp"

namespace highwater::explore {
namespace {

using AxisValues = Parsed<std::vector<std::string>>;

// At the commas that are outside brackets and quotes.
std::vector<std::string_view> listed_values(std::string_view text) {
  std::vector<std::string_view> values;
  std::size_t start = 0;
  int depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') quoted = !quoted;
    if (quoted) {
      at += letter == '\\' ? 1 : 0;
    } else if (letter == ',' && depth == 0) {
      values.push_back(trimmed(text.substr(start, at - start)));
      start = at + 1;
    } else {
      depth += static_cast<int>(contains(std::string_view{"([{"}, letter)) -
               static_cast<int>(contains(std::string_view{")]}"}, letter));
    }
  }
  values.push_back(trimmed(text.substr(start)));
  return values;
}

struct ValueRange {
  Unit unit{};
  std::int64_t from = 0;
  std::int64_t to = 0;
  std::int64_t step = 0;
};

std::optional<ValueRange> range_of(std::string_view from, std::string_view to,
                                   std::string_view step) {
  for (const Unit unit : {Unit::count, Unit::time, Unit::size, Unit::bandwidth}) {
    const auto first = parse_quantity(unit, from).value;
    const auto last = parse_quantity(unit, to).value;
    const auto each = parse_quantity(unit, step).value;
    if (first && last && each) return ValueRange{unit, *first, *last, *each};
  }
  return std::nullopt;
}

// A bandwidth has a slash of its own, so each slash is tried. Whole numbers need no step.
std::optional<ValueRange> range_of(std::string_view text) {
  const std::string_view from = text.substr(0, text.find(".."));
  const std::string_view rest = text.substr(from.size() + 2);
  for (std::size_t slash = rest.find('/'); slash != std::string_view::npos;
       slash = rest.find('/', slash + 1)) {
    if (auto range = range_of(from, rest.substr(0, slash), rest.substr(slash + 1))) return range;
  }
  const std::optional<ValueRange> range = range_of(from, rest, "1");
  return range && range->unit == Unit::count ? range : std::nullopt;
}

AxisValues values_in_range(std::string_view text) {
  const auto refuse = [text](const std::string& why) {
    return AxisValues::refused("the range " + in_quotes(text) + why);
  };
  const std::optional<ValueRange> range = range_of(text);
  if (!range) return refuse(" is not FROM..TO/STEP in one kind of unit, such as 10s..1m/5s");
  const auto [unit, from, to, step] = *range;
  if (step <= 0) return refuse(" needs a step above 0");
  if (from > to) return refuse(" ends before it begins");
  const std::uint64_t span = static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from);
  const auto stride = static_cast<std::uint64_t>(step);
  if (span / stride >= most_sweep_runs) return refuse(" exceeds the limit of 100,000 runs");
  std::vector<std::string> values;
  for (std::uint64_t offset = 0; offset < span; offset += std::min(stride, span - offset))
    values.push_back(
        quantity_text(unit, static_cast<std::int64_t>(static_cast<std::uint64_t>(from) + offset)));
  values.push_back(quantity_text(unit, to));
  return {std::move(values)};
}

AxisValues values_in(std::string_view text) {
  std::vector<std::string> values;
  for (const std::string_view item : listed_values(text)) {
    if (item.empty()) return AxisValues::refused("one of its values is empty");
    const bool is_range =
        item.find("..") != std::string_view::npos && item.find_first_of("[{\"") != 0;
    AxisValues more = is_range ? values_in_range(item) : AxisValues{std::vector{std::string{item}}};
    if (!more.value) return more;
    values.insert(values.end(), more.value->begin(), more.value->end());
    if (std::ssize(values) > most_sweep_runs)
      return AxisValues::refused("it exceeds the limit of 100,000 runs");
  }
  return {std::move(values)};
}

std::optional<std::int64_t> time_in(const std::string& value) {
  return parse_quantity(Unit::time, value).value;
}

}  // namespace

bool Axis::is_moment() const {
  return key.starts_with("/timeline/") && (key.ends_with("/at") || key.ends_with("/after")) &&
         std::ranges::all_of(values,
                             [](const std::string& value) { return time_in(value).has_value(); });
}

// A flag beats --set, so a pointer to what a flag sets has to take that flag's place.
void Axis::apply(std::size_t index, scenario::Overrides& overrides) const {
  const std::string& value = values[index];
  const std::string name = lower_case(key);
  if (name == "kafka" || name == "/kafka") {
    overrides.kafka = value;
  } else if (name == "mode" || name == "/cluster/mode") {
    overrides.mode = value;
  } else if (name == "seed" || name == "/seed") {
    overrides.seed = value;
  } else if (name != "without" && name != "with") {
    overrides.set.push_back(key + "=" + value);
  } else if (!equal_ignoring_case(value, "none")) {
    (name == "with" ? overrides.with : overrides.without).push_back(value);
  }
}

Parsed<Axis> parse_axis(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::string_view key = trimmed(text.substr(0, equals));
  if (equals == std::string_view::npos || key.empty())
    return Parsed<Axis>::refused("expected KEY=A,B or KEY=FROM..TO/STEP");
  AxisValues values = values_in(text.substr(equals + 1));
  if (!values.value) return Parsed<Axis>::refused(std::move(values.problem));

  Axis axis{std::string{key}, std::move(*values.value)};
  std::set<std::string_view> seen;
  for (const std::string& value : axis.values) {
    if (!seen.insert(value).second)
      return Parsed<Axis>::refused(in_quotes(value) + " is given twice");
  }
  if (axis.is_moment()) std::ranges::stable_sort(axis.values, {}, time_in);
  return {std::move(axis)};
}

}  // namespace highwater::explore
