#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "scenario/json/checks.hpp"
#include "scenario/json/kinds.hpp"

namespace highwater::scenario {
namespace {

InRange read_range(const Json& json, Unit unit, const Place& place) {
  if (!json.is_object()) {
    const std::optional<std::int64_t> exact = quantity_of(json, unit, place);
    return {exact, exact};
  }
  constexpr auto ends = std::to_array<std::string_view>({"min", "max"});
  const Members members(json, ends, place);
  const auto end = [&](std::string_view name) -> std::optional<std::int64_t> {
    const Json* const member = members.find(name);
    return member != nullptr ? quantity_of(*member, unit, place / name) : std::nullopt;
  };
  InRange range{end("min"), end("max")};
  const bool reported = std::ranges::any_of(
      json.items, [&place](const Json& member) { return (place / member.key).is_faulty(); });
  if (reported) place.hush();
  return range;
}

std::vector<Item> read_items(const Json& json, const FieldInfo& field, const Place& place) {
  std::vector<Item> items;
  if (!place.within(limits::list_items, std::ssize(json.items))) return items;
  for (const Json& item : items_of(json)) {
    if (field.shape == FieldInfo::Shape::partition_set) {
      if (const auto name = scalar_of(item, "a partition", place))
        items.emplace_back(std::string(*name));
    } else if (const auto id = quantity_of(item, Unit::count, place)) {
      items.emplace_back(from_number<BrokerId>(*id));
    }
  }
  return items;
}

std::vector<Matcher> read_list_matchers(const Json& json, const FieldInfo& field,
                                        const Place& place) {
  if (!json.is_object()) {
    std::vector<Item> items = read_items(json, field, place);
    if (field.shape == FieldInfo::Shape::broker_list) return {IsList{std::move(items)}};
    return {IsSet{std::move(items)}};
  }
  constexpr auto tests = std::to_array<std::string_view>({"contains", "size"});
  if (json.items.empty()) place.error(R"(needs "contains" or "size")");
  const Members members(json, tests, place);
  std::vector<Matcher> matchers;
  for (const auto& [name, member] : members.all()) {
    if (name == "size") {
      matchers.emplace_back(HasSize{read_range(*member, Unit::count, place / name)});
    } else {
      matchers.emplace_back(Contains{read_items(*member, field, place / name)});
    }
  }
  return matchers;
}

Matcher read_scalar_matcher(const Json& json, const FieldInfo& field, const Place& place) {
  if (json.is_null()) return IsNull{};
  if (!field.is_text()) return read_range(json, field.unit(), place);
  const std::string_view text = scalar_of(json, "a text", place).value_or("");
  return IsText{field.shape == FieldInfo::Shape::state ? lower_case(text) : std::string(text)};
}

void read_map(const Json& json, const FieldInfo& field, const Place& place,
              std::vector<Check>& checks) {
  if (!expect_object(json, place) || !place.within(limits::brokers, std::ssize(json.items))) return;
  if (json.items.empty())
    place.warn("a map is compared by the keys that it names, so {} always holds");
  const std::vector<std::string_view> names = key_names(field.keys);
  for (const Json& member : json.items) {
    const auto known = std::ranges::find_if(
        names, [&member](std::string_view name) { return equal_ignoring_case(name, member.key); });
    std::string key = known != names.end() ? std::string(*known) : member.key;
    Matcher matcher = read_scalar_matcher(member, field, place / key);
    checks.push_back({field.value, std::move(key), std::move(matcher)});
  }
}

Subject read_subject(std::string_view name, const Json& json, const Place& place) {
  if (name == "node") return selector_of(json, place).value_or(Selector{});
  std::string pattern(scalar_of(json, "a name or a glob", place).value_or(""));
  if (name == "partition") return PartitionsNamed{std::move(pattern)};
  if (name == "producer") return ProducersNamed{std::move(pattern)};
  if (name == "mirror") return MirrorsNamed{std::move(pattern)};
  return ConsumersNamed{std::move(pattern)};
}

}  // namespace

std::vector<Check> read_checks(const Members& members, const Place& place) {
  std::vector<Check> checks;
  for (const auto& [name, json] : members.all()) {
    const FieldInfo* const field = row_named(all_fields(), name);
    if (field == nullptr) continue;
    if (field->keys != FieldInfo::Keys::none) {
      read_map(*json, *field, place / name, checks);
    } else if (field->is_list() && !json->is_null()) {
      for (Matcher& matcher : read_list_matchers(*json, *field, place / name)) {
        checks.push_back({field->value, std::nullopt, std::move(matcher)});
      }
    } else {
      checks.push_back(
          {field->value, std::nullopt, read_scalar_matcher(*json, *field, place / name)});
    }
  }
  std::ranges::sort(checks, {}, [](const Check& check) {
    return std::tuple{check.field, check.key, check.matcher.index()};
  });
  return checks;
}

Expectation read_expectation(const Json& json, const Place& place) {
  Expectation expectation;
  if (!expect_object(json, place)) return expectation;
  std::vector<std::string_view> known = names_in(all_fields());
  known.insert(known.begin(), subject_names.begin(), subject_names.end());
  const Members members(json, known, place);
  expectation.checks = read_checks(members, place);
  int subjects = 0;
  for (const std::string_view name : subject_names) {
    const Json* const subject = members.find(name);
    if (subject == nullptr) continue;
    expectation.subject = read_subject(name, *subject, place / name);
    ++subjects;
  }
  if (subjects != 1)
    place.error(R"(needs exactly one of "partition", "node", "producer", "consumer" and "mirror")");
  return expectation;
}

}  // namespace highwater::scenario
