// From JSON to typed values, by the forms. Ranges are left to check_values.
#include <fmt/format.h>

#include <utility>

#include "kafka/config/catalogue_strictness.hpp"
#include "scenario/json/checks.hpp"
#include "scenario/json/members.hpp"
#include "scenario/json/stages.hpp"

namespace highwater::scenario {
namespace {

template <class T>
void list_names(Form<T> form, std::vector<std::string_view>& names) {
  properties(form, [&names](Label label, auto&&...) { names.push_back(label.name); });
}

template <class Table>
const Table::value_type* read_row(const Json& json, const Table& table, std::string_view what,
                                  const Place& place) {
  const std::optional<std::string_view> word = scalar_of(json, "a word", place);
  if (!word) return nullptr;
  const auto* const row = row_named(table, *word);
  if (row == nullptr && !place.gave_up()) {
    place.error(
        fmt::format("unknown {} {}{}", what, in_quotes(*word), suggestion(*word, names_in(table))));
  }
  return row;
}

// Kafka's lists, such as a cleanup policy, may also be written as JSON lists.
std::optional<std::string> read_config_value(const Json& json, const Place& place) {
  std::string value;
  for (const Json& part : items_of(json)) {
    const auto text = scalar_of(part, "a string, a number or a boolean", place);
    if (!text) return std::nullopt;
    value += value.empty() ? "" : ",";
    value += *text;
  }
  return value;
}

// A class, so that the overloads can call each other in any order.
struct FormReader {
  template <class T>
  static void read_members(const Members& members, T& value, const Place& place) {
    properties(Form<T>{}, [&](Label label, auto member, const auto& kind, std::string_view) {
      if (const Json* const json = members.find(label.name)) {
        read_member(*json, kind, value.*member, place / label.name);
      } else if (label.required) {
        (place / label.name).error(in_quotes(label.name) + " is missing");
      }
    });
  }

  template <class T>
  static void read_member(const Json& json, const auto& kind, std::optional<T>& value,
                          const Place& place) {
    read(json, kind, value.emplace(), place);
  }

  static void read_member(const Json& json, const auto& kind, auto& value, const Place& place) {
    read(json, kind, value, place);
  }

  template <class T>
  static void read(const Json& json, const kind::Object& /*kind*/, T& value, const Place& place) {
    if (!expect_object(json, place)) return;
    std::vector<std::string_view> names;
    list_names(Form<T>{}, names);
    read_members(Members(json, names, place), value, place);
  }

  template <class Item>
  static void read(const Json& json, const kind::List<Item>& list, auto& values,
                   const Place& place) {
    if (!json.is_array() && list.lone == kind::Lone::refused) {
      report_shape(json, "a list", place);
      return;
    }
    const std::span<const Json> items = items_of(json);
    if (!place.within(list.limit, std::ssize(items))) return;
    values.clear();
    values.resize(items.size());
    for (std::size_t index = 0; index < items.size() && !place.gave_up(); ++index) {
      read(items[index], list.item, values[index], place / index);
    }
  }

  template <class T>
  static void read(const Json& json, const kind::Quantity& kind, T& value, const Place& place) {
    if (const auto number = quantity_of(json, kind.unit, place)) value = from_number<T>(*number);
  }

  template <class Row>
  static void read(const Json& json, const kind::Word<Row>& kind, auto& value, const Place& place) {
    if (const Row* const row = read_row(json, kind.rows, kind.what, place)) value = row->value;
  }

  static void read(const Json& json, kind::Flag /*kind*/, bool& value, const Place& place) {
    constexpr auto truths = std::to_array<Named<bool>>({{"true", true}, {"false", false}});
    if (const auto* const row = read_row(json, truths, "truth value", place)) value = row->value;
  }

  static void read(const Json& json, kind::Text /*kind*/, std::string& value, const Place& place) {
    if (scalar_of(json, "a text", place)) value = json.text;
  }

  static void read(const Json& json, kind::Visit /*kind*/, std::string& value, const Place& place) {
    if (!json.is_scalar()) report_shape(json, "a text", place);
    value = json.text;
  }

  static void read(const Json& json, kind::Name /*kind*/, std::string& value, const Place& place) {
    value = scalar_of(json, "a name", place).value_or("");
  }

  static void read(const Json& json, kind::Seed /*kind*/, std::uint64_t& value,
                   const Place& place) {
    const std::string_view text = scalar_of(json, "a whole number", place).value_or("");
    if (const auto plain = plain_number<std::uint64_t>(text)) {
      value = *plain;
      return;
    }
    const std::int64_t number = quantity_of(json, Unit::count, place).value_or(0);
    if (number < 0 || number == unlimited) place.error("must be from 0 to 2^64 - 1");
    value = static_cast<std::uint64_t>(number);
  }

  static void read(const Json& json, kind::Release /*kind*/, Release& value, const Place& place) {
    const std::string_view text = scalar_of(json, "a release", place).value_or("");
    if (const std::optional<Release> release = release_named(text)) {
      value = *release;
    } else {
      place.error(fmt::format(R"({} is not a Kafka release from 0.8.2 to "{}")", in_quotes(text),
                              highwater::name_of(Release{})));
    }
  }

  static void read(const Json& json, kind::Node /*kind*/, Selector& value, const Place& place) {
    value = selector_of(json, place).value_or(Selector{});
  }

  static void read(const Json& json, kind::Partition /*kind*/, PartitionName& value,
                   const Place& place) {
    const std::string text(scalar_of(json, "a partition", place).value_or(""));
    if (const std::optional<PartitionName> partition = parse_partition(text)) {
      value = *partition;
    } else {
      place.error(fmt::format("{} is not a partition; did you mean {}?", in_quotes(text),
                              in_quotes(text + "-0")));
    }
  }

  static void read(const Json& json, kind::Apis /*kind*/, ApiSet& value, const Place& place) {
    std::size_t index = 0;
    for (const Json& item : items_of(json)) {
      const ApiName* const row = read_row(item, api_names(), "API", place / index++);
      value |= row != nullptr ? row->apis : only(Api::metadata);
    }
  }

  static void read(const Json& json, kind::Lose /*kind*/, Lose& value, const Place& place) {
    if (!json.is_object()) {
      const auto* const row = row_named(lose_words, trimmed(json.text));
      if (row == nullptr) report_shape(json, R"("all", "random", "none" or {"records": N})", place);
      value.kind = row != nullptr ? row->value : Lose::Kind::all;
      return;
    }
    const Members members(json, std::to_array<std::string_view>({"records"}), place);
    value.kind = Lose::Kind::records;
    if (const Json* const records = members.find("records")) {
      read(*records, kind::records, value.records, place / "records");
    } else {
      (place / "records").error(R"("records" is missing)");
    }
  }

  // An invalid value is left for check_values.
  static std::string read_modelled(const ConfigKey& key, const std::string& value,
                                   const Place& place) {
    const std::optional<std::string> canonical = canonical_value(key, value).value;
    if (!canonical) return value;
    if (const std::optional<std::string> demand = demand_on_case(key, value))
      place.report(Severity::caveat, *demand + ". Here it is read as " + in_quotes(*canonical));
    return *canonical;
  }

  static void read(const Json& json, kind::Config kind, Config& config, const Place& place) {
    if (!expect_object(json, place) || !place.within(limits::config_keys, std::ssize(json.items)))
      return;
    for (const Json& member : json.items) {
      if (member.is_null()) continue;
      std::optional<std::string> value = read_config_value(member, place / member.key);
      if (!value) continue;
      std::string name = lower_case(trimmed(member.key));
      const ConfigKey* key = modelled_key(kind.scope, name);
      if (key == nullptr && kind.altered) key = modelled_key(Scope::topic, name);
      if (key == nullptr && kind.with_producer) key = modelled_key(Scope::producer, name);
      if (key != nullptr) value = read_modelled(*key, *value, place / member.key);
      config.push_back({std::move(name), std::move(*value)});
    }
  }

  static void read(const Json& json, const kind::Servers& kind, std::vector<Server>& servers,
                   const Place& place) {
    if (!json.is_array()) {
      read_server_count(json, kind, servers, place);
      return;
    }
    if (json.items.empty()) place.error("needs at least one server");
    if (json.items.empty() || !place.within(kind.limit, std::ssize(json.items))) return;
    servers = numbered_servers(static_cast<std::int32_t>(json.items.size()));
    for (std::size_t index = 0; index < servers.size(); ++index) {
      const Json& item = json.items[index];
      if (item.is_scalar()) {
        read(item, kind::id, servers[index].id, place / index);
      } else {
        read(item, kind::Object{}, servers[index], place / index);
      }
    }
  }

  static void read_server_count(const Json& json, const kind::Servers& kind,
                                std::vector<Server>& servers, const Place& place) {
    if (kind.may_combine && equal_ignoring_case(trimmed(json.text), "combined")) {
      servers.clear();
      return;
    }
    const std::optional<std::int64_t> count = parse_quantity(Unit::count, json.text).value;
    if (!count) {
      report_shape(json,
                   kind.may_combine ? R"(a number, a list or "combined")" : "a number or a list",
                   place);
    } else if (*count < 1) {
      place.error("must be at least 1");
    } else if (place.within(kind.limit, *count)) {
      servers = numbered_servers(static_cast<std::int32_t>(*count));
    }
  }

  static void read(const Json& json, kind::Condition /*kind*/, Condition& value,
                   const Place& place) {
    // A producer has a field "sent" too.
    if (json.find("sent") != nullptr && json.find("producer") == nullptr) {
      read(json, kind::Object{}, value.emplace<Sent>(), place);
    } else {
      value = read_expectation(json, place);
    }
  }

  static void read(const Json& json, kind::Outcome /*kind*/, Outcome& value, const Place& place) {
    if (!expect_object(json, place)) return;
    std::vector<std::string_view> names;
    list_names(Form<Outcome>{}, names);
    for (const FieldInfo& field : all_fields()) {
      if (field.belongs_to(Owner::run) || json.find(field.name) != nullptr)
        names.push_back(field.name);
    }
    const Members members(json, names, place);
    read_members(members, value, place);
    value.records = read_checks(members, place);
  }

  static void read(const Json& json, kind::Step /*kind*/, Step& step, const Place& place) {
    step.action = Describe{};
    if (!expect_object(json, place)) return;
    const Json* const word = json.find("do");
    const ActionInfo* const info =
        word != nullptr ? read_row(*word, all_actions(), "action", place / "do") : nullptr;
    if (word != nullptr && info == nullptr) {
      read_timing_alone(json, step, place);
      return;
    }
    std::vector<std::string_view> names{"do", "expect"};
    step.action = info != nullptr ? blank_action(*info) : Expectation{};
    std::visit(Overloaded{[](const Expectation&) {},
                          [&names]<class T>(const T&) { list_names(Form<T>{}, names); }},
               step.action);
    list_names(Form<Step>{}, names);
    const Members members(json, names, place);
    read_members(members, step, place);
    const Json* const expected = members.find("expect");
    if ((info != nullptr) == (expected != nullptr)) {
      place.error(R"(a step needs exactly one of "do" and "expect")");
      return;
    }
    std::visit(Overloaded{[&](Expectation& value) {
                            value = read_expectation(*expected, place / "expect");
                          },
                          [&](auto& action) { read_members(members, action, place); }},
               step.action);
    if (info != nullptr) demand_either(*info, members, place);
  }

  // What else belongs in a step depends on its action, which is unknown.
  static void read_timing_alone(const Json& json, Step& step, const Place& place) {
    if (const Json* const at = json.find("at")) read_member(*at, kind::time, step.at, place / "at");
  }

  static void demand_either(const ActionInfo& info, const Members& members, const Place& place) {
    const auto [one, other] = info.either;
    if (one.empty() || members.find(one) != nullptr || members.find(other) != nullptr) return;
    (place / one).error(fmt::format(R"({} needs "{}" or "{}")", info.name, one, other));
  }
};

}  // namespace

Document read_document(const Json& root, Problems& problems) {
  Document document;
  FormReader::read(root, kind::Object{}, document, Place(problems));
  if (!root.is_object() || root.find("clusters") == nullptr) return document;
  const Place clusters = Place(problems) / "clusters";
  if (root.find("cluster") != nullptr) {
    clusters.error(R"(give either "cluster" or "clusters")");
  } else if (document.clusters.empty() && !root.find("clusters")->is_null()) {
    clusters.error("needs at least one cluster");
  }
  return document;
}

}  // namespace highwater::scenario
