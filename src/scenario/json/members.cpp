#include "scenario/json/members.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace highwater::scenario {
namespace {

std::string_view example_of(Unit unit) {
  switch (unit) {
    case Unit::time: return R"(a duration such as "10s")";
    case Unit::size: return R"(a size such as "1KB")";
    case Unit::bandwidth: return R"(a bandwidth such as "200MB/s")";
    default: return "a number";
  }
}

std::string shape_text(const Json& json) {
  if (json.is_array()) return "a list";
  if (json.is_object()) return "an object";
  return json.is_null() ? "null" : in_quotes(json.text);
}

}  // namespace

Members::Members(const Json& object, std::span<const std::string_view> known, const Place& place) {
  for (const Json& member : object.items) {
    if (place.gave_up()) return;
    const auto name = std::ranges::find_if(
        known, [&member](std::string_view word) { return equal_ignoring_case(word, member.key); });
    if (name != known.end()) {
      members_.push_back({*name, &member});
      continue;
    }
    if (place.is_faulty()) continue;
    const bool is_config_key = member.key.find('.') != std::string::npos || member.key == "acks";
    const std::string hint = is_config_key && contains(known, "config")
                                 ? R"(; Kafka's keys go inside "config")"
                                 : suggestion(member.key, known);
    (place / member.key).error("unknown field " + in_quotes(member.key) + hint);
    const std::optional<std::string_view> meant = nearest_word(member.key, known);
    if (meant && object.find(*meant) == nullptr && row_named(members_, *meant) == nullptr) {
      (place / *meant).hush();
      members_.push_back({*meant, &member});
    }
  }
}

const Json* Members::find(std::string_view name) const {
  const auto* const member = row_named(members_, name);
  return member == nullptr || member->value->is_null() ? nullptr : member->value;
}

void report_shape(const Json& json, std::string_view expected, const Place& place) {
  place.error(fmt::format("expected {}, found {}", expected, shape_text(json)));
}

bool expect_object(const Json& json, const Place& place) {
  if (!json.is_object()) report_shape(json, "an object", place);
  return json.is_object();
}

std::optional<std::string_view> scalar_of(const Json& json, std::string_view expected,
                                          const Place& place) {
  if (!json.is_scalar()) {
    report_shape(json, expected, place);
    return std::nullopt;
  }
  if (!place.within(limits::text_bytes, std::ssize(json.text))) return std::nullopt;
  return trimmed(json.text);
}

std::optional<std::int64_t> quantity_of(const Json& json, Unit unit, const Place& place) {
  const std::optional<std::string_view> text = scalar_of(json, example_of(unit), place);
  if (!text) return std::nullopt;
  Parsed<std::int64_t> parsed = parse_quantity(unit, *text);
  if (!parsed.value) place.error(std::move(parsed.problem));
  return parsed.value;
}

std::optional<Selector> selector_of(const Json& json, const Place& place) {
  const std::optional<std::string_view> text = scalar_of(json, "a selector", place);
  if (!text) return std::nullopt;
  Parsed<Selector> parsed = parse_selector(*text);
  if (!parsed.value) place.error(std::move(parsed.problem));
  return parsed.value;
}

std::span<const Json> items_of(const Json& json) {
  return json.is_array() ? std::span<const Json>(json.items) : std::span<const Json>(&json, 1);
}

}  // namespace highwater::scenario
