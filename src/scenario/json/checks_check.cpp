#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>

#include "scenario/json/checks.hpp"

namespace highwater::scenario {
namespace {

void report_misplaced(const FieldInfo& field, Owner owner, const Place& place) {
  if (field.belongs_to(owner)) {
    place.error(
        fmt::format(R"({} is known only after settling; check it in the scenario's own "expect")",
                    in_quotes(field.name)));
    return;
  }
  std::vector<std::string_view> names;
  for (const FieldInfo& other : all_fields()) {
    if (is_checkable(other, owner)) names.push_back(other.name);
  }
  const std::string whose =
      owner == Owner::run ? "the run's records" : fmt::format("a {}", subject_names.at(raw(owner)));
  place.error(fmt::format("{} is not a field of {}{}", in_quotes(field.name), whose,
                          suggestion("", names)));
}

void check_range(const InRange& range, const Place& place) {
  if (!range.min && !range.max) place.error(R"(a range needs "min" or "max")");
  if (range.min && range.max && *range.min > *range.max) place.error(R"("min" is above "max")");
}

bool suits(const Matcher& matcher, const FieldInfo& field) {
  const auto items_suit = [&field](const std::vector<Item>& items) {
    const bool named = field.shape == FieldInfo::Shape::partition_set;
    return field.is_list() && std::ranges::all_of(items, [named](const Item& item) {
             return std::holds_alternative<std::string>(item) == named;
           });
  };
  const bool ordered = field.shape == FieldInfo::Shape::broker_list;
  return std::visit(Overloaded{
                        [&](const IsNull&) { return field.nullable; },
                        [&](const InRange&) { return !field.is_list() && !field.is_text(); },
                        [&](const IsText&) { return field.is_text(); },
                        [&](const IsSet& is) { return !ordered && items_suit(is.items); },
                        [&](const IsList& is) { return ordered && items_suit(is.items); },
                        [&](const Contains& some) { return items_suit(some.items); },
                        [&](const HasSize&) { return field.is_list(); },
                    },
                    matcher);
}

void check_matcher(const Check& check, const FieldInfo& field, const Place& place) {
  if (!suits(check.matcher, field)) {
    place.error(fmt::format("{} is never {}", field.name, expected_text(check)));
  } else if (const auto* const range = std::get_if<InRange>(&check.matcher)) {
    check_range(*range, place);
  } else if (const auto* const has = std::get_if<HasSize>(&check.matcher)) {
    check_range(has->size, place / "size");
  } else if (const auto* const is = std::get_if<IsText>(&check.matcher)) {
    if (field.shape == FieldInfo::Shape::state && !contains(node_states, is->text)) {
      place.error("unknown state " + in_quotes(is->text) + suggestion(is->text, node_states));
    }
  }
}

void check_key(const Check& check, const FieldInfo& field, const Place& place) {
  if (check.key.has_value() == (field.keys == FieldInfo::Keys::none)) {
    place.error(fmt::format("{} is {}a map", field.name, check.key ? "not " : ""));
    return;
  }
  const std::vector<std::string_view> names = key_names(field.keys);
  if (check.key && !names.empty() && !contains(names, *check.key)) {
    place.error(fmt::format("{} has no key {}{}", field.name, in_quotes(*check.key),
                            suggestion(*check.key, names)));
  }
}

// An object can hold "contains" beside "size". Anything else takes the whole member.
unsigned room_taken(const Matcher& matcher) {
  if (std::holds_alternative<Contains>(matcher)) return 1U;
  return std::holds_alternative<HasSize>(matcher) ? 2U : 3U;
}

}  // namespace

Place place_of(const Check& check, const Place& expectation) {
  const Place field = expectation / name_of(check.field);
  return check.key ? field / *check.key : Place(field);
}

void check_checks(std::span<const Check> checks, Owner owner, const Place& place) {
  std::map<std::string, unsigned> taken;
  for (const Check& check : checks) {
    const FieldInfo& field = info_of(check.field);
    if (!is_checkable(field, owner)) report_misplaced(field, owner, place / field.name);
    const Place here = place_of(check, place);
    check_key(check, field, here);
    check_matcher(check, field, here);
    unsigned& room = taken[field_text(check)];
    if ((room & room_taken(check.matcher)) != 0)
      here.error(field_text(check) + " is checked twice");
    room |= room_taken(check.matcher);
  }
}

}  // namespace highwater::scenario
