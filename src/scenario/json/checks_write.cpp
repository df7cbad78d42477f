#include <string>
#include <utility>

#include "scenario/json/checks.hpp"

namespace highwater::scenario {
namespace {

Json write_range(const InRange& range, Unit unit) {
  if (range.min && range.min == range.max) return Json::number(quantity_text(unit, *range.min));
  Json json = Json::object();
  if (range.min) json.set("min", Json::number(quantity_text(unit, *range.min)));
  if (range.max) json.set("max", Json::number(quantity_text(unit, *range.max)));
  return json;
}

Json write_items(const std::vector<Item>& items) {
  Json json = Json::array();
  for (const Item& item : items) {
    const auto* const id = std::get_if<BrokerId>(&item);
    json.items.push_back(id != nullptr ? Json::number(std::to_string(raw(*id)))
                                       : Json::string(std::get<std::string>(item)));
  }
  return json;
}

Json& inner_object(Json& object, std::string_view name) {
  Json* const member = object.find(name);
  return member != nullptr && member->is_object() ? *member : object.set(name, Json::object());
}

void write_check(const Check& check, Json& object) {
  const FieldInfo& field = info_of(check.field);
  Json& parent = check.key ? inner_object(object, field.name) : object;
  const std::string_view name = check.key ? std::string_view(*check.key) : field.name;
  std::visit(Overloaded{
                 [&](const IsNull&) { parent.set(name, Json{}); },
                 [&](const InRange& range) { parent.set(name, write_range(range, field.unit())); },
                 [&](const IsText& is) { parent.set(name, Json::string(is.text)); },
                 [&](const IsSet& is) { parent.set(name, write_items(is.items)); },
                 [&](const IsList& is) { parent.set(name, write_items(is.items)); },
                 [&](const Contains& some) {
                   inner_object(parent, name).set("contains", write_items(some.items));
                 },
                 [&](const HasSize& has) {
                   inner_object(parent, name).set("size", write_range(has.size, Unit::count));
                 },
             },
             check.matcher);
}

}  // namespace

void write_checks(std::span<const Check> checks, Json& object) {
  for (const Check& check : checks) write_check(check, object);
}

Json write_expectation(const Expectation& expectation) {
  Json subject =
      std::visit(Overloaded{[](const Selector& node) { return Json::string(to_text(node)); },
                            [](const auto& named) { return Json::string(named.pattern); }},
                 expectation.subject);
  Json json = Json::object();
  json.set(subject_names.at(expectation.subject.index()), std::move(subject));
  write_checks(expectation.checks, json);
  return json;
}

Json write_selector(const Selector& selector) {
  if (selector.kind == Selector::Kind::broker && selector.cluster.empty())
    return Json::number(std::to_string(raw(selector.id)));
  return Json::string(to_text(selector));
}

}  // namespace highwater::scenario
