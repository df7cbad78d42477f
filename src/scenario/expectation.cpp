#include "scenario/expectation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scenario/fields.hpp"

namespace highwater::scenario {
namespace {

using Items = std::vector<Item>;

std::optional<Items> items_in(const Found& found) {
  if (const auto* const ids = std::get_if<BrokerList>(&found))
    return Items(ids->begin(), ids->end());
  if (const auto* const names = std::get_if<std::vector<std::string>>(&found)) {
    return Items(names->begin(), names->end());
  }
  return std::nullopt;
}

std::optional<std::int64_t> number_in(const Found& found) {
  if (const auto* const number = std::get_if<std::int64_t>(&found)) return *number;
  if (const auto* const time = std::get_if<Duration>(&found)) return time->count();
  return std::nullopt;
}

bool covers(const InRange& range, std::int64_t number) {
  return number >= range.min.value_or(number) && number <= range.max.value_or(number);
}

bool has_all(const Items& items, const Items& wanted) {
  return std::ranges::all_of(wanted, [&items](const Item& item) { return contains(items, item); });
}

std::string items_text(const Items& items) {
  std::string text;
  for (const Item& item : items) {
    if (!text.empty()) text += ", ";
    const auto* const id = std::get_if<BrokerId>(&item);
    text += id != nullptr ? std::to_string(raw(*id)) : std::get<std::string>(item);
  }
  return "[" + text + "]";
}

std::string range_text(const InRange& range, Unit unit) {
  const std::string min = quantity_text(unit, range.min.value_or(0));
  const std::string max = quantity_text(unit, range.max.value_or(0));
  if (!range.max) return "at least " + min;
  if (!range.min) return "at most " + max;
  return range.min == range.max ? std::string(min) : fmt::format("{} to {}", min, max);
}

}  // namespace

bool Expectation::operator==(const Expectation& other) const {
  return subject == other.subject && std::ranges::is_permutation(checks, other.checks);
}

bool Outcome::operator==(const Outcome& other) const {
  return verdicts == other.verdicts && findings == other.findings &&
         std::ranges::is_permutation(records, other.records);
}

bool holds(const Matcher& matcher, const Found& found) {
  const std::optional<Items> items = items_in(found);
  const std::optional<std::int64_t> number = number_in(found);
  const auto* const text = std::get_if<std::string>(&found);
  return std::visit(
      Overloaded{
          [&](const IsNull&) { return std::holds_alternative<std::monostate>(found); },
          [&](const InRange& range) { return number && covers(range, *number); },
          [&](const IsText& is) { return text != nullptr && equal_ignoring_case(*text, is.text); },
          [&](const IsSet& is) {
            return items && has_all(*items, is.items) && has_all(is.items, *items);
          },
          [&](const IsList& is) { return items == is.items; },
          [&](const Contains& some) { return items && has_all(*items, some.items); },
          [&](const HasSize& has) { return items && covers(has.size, std::ssize(*items)); },
      },
      matcher);
}

std::string_view name_of(Field field) {
  return info_of(field).name;
}

std::string field_text(const Check& check) {
  const std::string_view name = name_of(check.field);
  return check.key ? fmt::format("{}[{}]", name, *check.key) : std::string(name);
}

std::string expected_text(const Check& check) {
  return std::visit(
      Overloaded{
          [](const IsNull&) { return std::string("null"); },
          [&](const InRange& range) { return range_text(range, info_of(check.field).unit()); },
          [](const IsText& is) { return is.text; },
          [](const IsSet& is) { return items_text(is.items); },
          [](const IsList& is) { return items_text(is.items); },
          [](const Contains& some) { return "containing " + items_text(some.items); },
          [](const HasSize& has) { return "of size " + range_text(has.size, Unit::count); },
      },
      check.matcher);
}

std::string to_text(const Found& found) {
  if (const std::optional<Items> items = items_in(found)) return items_text(*items);
  if (const std::optional<std::int64_t> number = number_in(found)) {
    const bool is_time = std::holds_alternative<Duration>(found);
    return quantity_text(is_time ? Unit::milliseconds : Unit::count, *number);
  }
  const auto* const text = std::get_if<std::string>(&found);
  return text != nullptr ? *text : "null";
}

std::string to_text(const Subject& subject) {
  const std::string name = std::visit(Overloaded{[](const Selector& node) { return to_text(node); },
                                                 [](const auto& named) { return named.pattern; }},
                                      subject);
  return fmt::format("{} {}", subject_names.at(subject.index()), name);
}

}  // namespace highwater::scenario
