// The JSON Schema, by the forms. It describes the usual spellings; the reader takes more.
#include "scenario/json/schema.hpp"

#include <fmt/format.h>

#include <string>
#include <utility>

#include "kafka/config/keys.hpp"
#include "scenario/json/form_writer.hpp"

namespace highwater::scenario {
namespace {

Json literal(std::string_view text) {
  ParsedJson parsed = parse_json(text);
  HW_ASSERT(parsed.json.has_value());
  return std::move(*parsed.json);
}

Json object_with(std::string_view name, Json value) {
  Json json = Json::object();
  json.set(name, std::move(value));
  return json;
}

Json strings(std::span<const std::string_view> words) {
  Json json = Json::array();
  for (const std::string_view word : words) json.items.push_back(Json::string(word));
  return json;
}

Json reference_to(std::string_view name) {
  return object_with("$ref", Json::string(fmt::format("#/$defs/{}", name)));
}

Json any_of(std::vector<Json> choices) {
  return object_with("anyOf", Json::array(std::move(choices)));
}

Json array_of(Json item) {
  Json json = object_with("type", Json::string("array"));
  json.set("items", std::move(item));
  return json;
}

Json closed(Json object) {
  object.set("additionalProperties", Json::boolean(false));
  return object;
}

Json& member_or(Json& object, std::string_view name, Json blank) {
  Json* const member = object.find(name);
  return member != nullptr ? *member : object.set(name, std::move(blank));
}

void add_property(Json& object, std::string_view name, Json schema, std::string_view meaning) {
  if (!meaning.empty()) schema.set("description", Json::string(meaning));
  member_or(object, "properties", Json::object()).set(name, std::move(schema));
}

void require(Json& object, std::string_view name) {
  member_or(object, "required", Json::array()).items.push_back(Json::string(name));
}

constexpr std::string_view basic_definitions = R"json({
  "duration": {
    "description": "Such as \"250us\", \"1.5s\" or \"1m30s\"",
    "anyOf": [{"type": "string", "pattern": "^([0-9.]+ ?[A-Za-z\u00b5]+ ?)+$"}, {"const": 0}]
  },
  "size": {
    "description": "Bytes, or such as \"1KB\" (1000) or \"4GiB\"",
    "type": ["string", "integer"], "pattern": "^[0-9.]+ ?([KkMGT]i?B|B)?$", "minimum": 1
  },
  "bandwidth": {
    "description": "Such as \"200MB/s\" or \"1Gbit/s\"",
    "type": "string", "pattern": "^[0-9.]+ ?(([KkMGT]i?)?B/s|[KkMG](bit/s|bps))$"
  },
  "fraction": {
    "description": "Such as 0.05 or \"5%\"",
    "type": ["number", "string"], "pattern": "^[0-9.]+ ?%$", "minimum": 0, "maximum": 1
  },
  "partition": {"description": "Such as \"orders-0\"", "type": "string", "pattern": "^.+-[0-9]+$"},
  "selector": {
    "description": "A broker id, broker-1, controller-1, zookeeper-1, a client's name, brokers, controllers, zookeepers, clients, active-controller, leader(orders-0), followers(orders-0), coordinator(billing), rack(a), down or all. With several clusters also cluster(east), east/broker-1 and leader(east/orders-0)",
    "type": ["string", "integer"], "minLength": 1, "minimum": 0
  },
  "range": {
    "description": "An exact number, or bounds that are both included",
    "type": ["number", "object"], "minProperties": 1, "additionalProperties": false,
    "properties": {"min": {"type": ["number", "string"]}, "max": {"type": ["number", "string"]}}
  }
})json";

Json list_matcher_schema(const FieldInfo& field) {
  const Json item = field.shape == FieldInfo::Shape::partition_set
                        ? reference_to("partition")
                        : object_with("type", Json::string("integer"));
  Json tests = literal(R"({"type": "object", "minProperties": 1})");
  add_property(tests, "contains", any_of({item, array_of(item)}), "");
  add_property(tests, "size", reference_to("range"), "");
  return any_of({array_of(item), closed(std::move(tests))});
}

Json matcher_schema(const FieldInfo& field) {
  using enum FieldInfo::Shape;
  if (field.is_list()) return list_matcher_schema(field);
  if (field.shape == state) return object_with("enum", strings(node_states));
  std::vector<Json> choices{field.shape == text ? object_with("type", Json::string("string"))
                                                : reference_to("range")};
  if (field.shape == milliseconds) choices.push_back(reference_to("duration"));
  if (field.nullable) choices.push_back(object_with("type", Json::string("null")));
  return choices.size() == 1 ? choices.front() : any_of(std::move(choices));
}

Json field_schema(const FieldInfo& field) {
  if (field.keys == FieldInfo::Keys::none) return matcher_schema(field);
  Json map = object_with("type", Json::string("object"));
  map.set("propertyNames", field.keys == FieldInfo::Keys::brokers
                               ? object_with("pattern", Json::string("^[0-9]+$"))
                               : object_with("enum", strings(key_names(field.keys))));
  map.set("additionalProperties", matcher_schema(field));
  return map;
}

void add_fields(Json& object, Owner owner) {
  for (const FieldInfo& field : all_fields()) {
    if (is_checkable(field, owner))
      add_property(object, field.name, field_schema(field), field.meaning);
  }
}

Json expectation_schema() {
  std::vector<Json> choices;
  for (std::size_t index = 0; index < subject_names.size(); ++index) {
    const auto owner = static_cast<Owner>(index);
    const bool is_node = owner == Owner::node;
    Json object = object_with("type", Json::string("object"));
    add_property(object, subject_names.at(index),
                 is_node ? reference_to("selector") : object_with("type", Json::string("string")),
                 is_node ? "" : "A name or a glob");
    add_fields(object, owner);
    require(object, subject_names.at(index));
    choices.push_back(closed(std::move(object)));
  }
  return any_of(std::move(choices));
}

Json choices_of(const ConfigKey& key) {
  const std::vector<std::string_view> choices = split(key.choices, " ");
  Json values = strings(choices);
  if (key.name == keys::auto_offset_reset) {
    for (const char* librdkafkas : {"smallest", "beginning", "largest", "end", "error"})
      values.items.push_back(Json::string(librdkafkas));
  }
  for (const std::string_view choice : choices) {
    Json bare = write_config_value(std::string(choice));
    if (bare.type != Json::Type::string) values.items.push_back(std::move(bare));
  }
  return values;
}

// Keys that are not modelled are too many to list, so it cannot tell those from mistakes.
Json config_schema(Scope scope) {
  Json config = literal(R"({"type": "object",
      "additionalProperties": {"type": ["string", "number", "boolean", "array"]}})");
  for (const ConfigKey& key : modelled_keys()) {
    if (!key.applies_to(scope)) continue;
    Json schema = Json::object();
    if (key.type == ConfigKey::Type::number) {
      schema = literal(R"({"type": ["integer", "string"]})");
      if (key.min >= -1) schema.set("minimum", Json::number(std::to_string(key.min)));
    } else if (key.type == ConfigKey::Type::ratio) {
      schema = literal(R"({"type": ["number", "string"], "minimum": 0, "maximum": 1})");
    } else if (key.type > ConfigKey::Type::choice) {
      schema = literal(R"({"type": ["string", "integer", "array"]})");
    } else {
      schema.set("enum", choices_of(key));
    }
    if (!key.default_value.empty()) {
      schema.set("default", write_config_value(std::string(key.default_value)));
    }
    add_property(config, key.name, std::move(schema), key.meaning);
  }
  return config;
}

class SchemaBuilder {
 public:
  Json build() && {
    Json root = literal(R"({"$schema": "https://json-schema.org/draft/2020-12/schema",
                            "title": "Highwater scenario, format 1"})");
    root.set("type", Json::string("object"));
    add_properties<Document>(root);
    root = closed(std::move(root));
    root.set("$defs", std::move(definitions_));
    return root;
  }

 private:
  template <class T>
  static Form<T> form_of(const T& /*value*/) {
    return {};
  }
  template <class T>
  static Form<T> form_of(const std::optional<T>& /*value*/) {
    return {};
  }

  template <class T>
  Json form_schema() {
    Json object = object_with("type", Json::string("object"));
    add_properties<T>(object);
    return object;
  }

  // A server's default id depends on its place, so the schema cannot give it.
  template <class T>
  void add_properties(Json& object) {
    [[maybe_unused]] static const T blank{};
    properties(Form<T>{}, [&](Label label, auto member, const auto& kind,
                              std::string_view meaning) {
      Json schema = this->schema_of(kind, form_of(blank.*member));
      Json initial = FormWriter(FormWriter::Defaults::left_out).write_member(kind, blank.*member);
      if (label.required) {
        require(object, label.name);
      } else if (!initial.text.empty() && !std::is_same_v<T, Server>) {
        schema.set("default", std::move(initial));
      }
      add_property(object, label.name, std::move(schema), meaning);
    });
  }

  Json define(std::string_view name, Json schema) {
    definitions_.set(name, std::move(schema));
    return reference_to(name);
  }

  template <class T>
  Json schema_of(const kind::Object& kind, Form<T> /*form*/) {
    return define(kind.name, closed(form_schema<T>()));
  }

  template <class Item, class T>
  Json schema_of(const kind::List<Item>& list, Form<T> /*form*/) {
    Json item = schema_of(list.item, Form<typename T::value_type>{});
    Json array = array_of(item);
    if (list.empty == kind::Empty::refused) array.set("minItems", Json::number("1"));
    if (list.lone != kind::Lone::preferred) return array;
    return any_of({std::move(item), std::move(array)});
  }

  template <class Row>
  static Json schema_of(const kind::Word<Row>& kind, auto /*form*/) {
    return object_with("enum", strings(names_in(kind.rows)));
  }

  static Json schema_of(const kind::Quantity& kind, auto /*form*/) { return quantity_schema(kind); }

  static Json quantity_schema(const kind::Quantity& kind) {
    if (kind.unit == Unit::time) return reference_to("duration");
    if (kind.unit == Unit::size) return reference_to("size");
    if (kind.unit == Unit::bandwidth) return reference_to("bandwidth");
    if (kind.unit == Unit::chance || kind.unit == Unit::percent) return reference_to("fraction");
    Json schema =
        object_with("type", Json::string(kind.unit == Unit::count ? "integer" : "number"));
    schema.set("minimum", Json::number(quantity_text(kind.unit, kind.min)));
    schema.set("maximum", Json::number(quantity_text(kind.unit, kind.max.most)));
    return schema;
  }

  static Json schema_of(kind::Flag /*kind*/, Form<bool> /*form*/) {
    return literal(R"({"type": "boolean"})");
  }
  static Json schema_of(kind::Text /*kind*/, Form<std::string> /*form*/) {
    return literal(R"({"type": "string"})");
  }
  static Json schema_of(kind::Name /*kind*/, Form<std::string> /*form*/) {
    return literal(R"({"type": "string", "minLength": 1})");
  }
  static Json schema_of(kind::Scalar /*kind*/, Form<std::string> /*form*/) {
    return literal(R"({"type": ["string", "number"]})");
  }
  static Json schema_of(kind::Seed /*kind*/, Form<std::uint64_t> /*form*/) {
    return literal(R"({"type": ["integer", "string"], "minimum": 0, "pattern": "^[0-9]+$"})");
  }
  static Json schema_of(kind::Release /*kind*/, Form<Release> /*form*/) {
    return literal(R"({"type": "string", "pattern": "^[0-9]+([.][0-9]+){1,3}$"})");
  }
  static Json schema_of(kind::Node /*kind*/, Form<Selector> /*form*/) {
    return reference_to("selector");
  }
  static Json schema_of(kind::Partition /*kind*/, Form<PartitionName> /*form*/) {
    return reference_to("partition");
  }

  Json schema_of(kind::Apis /*kind*/, Form<ApiSet> /*form*/) {
    const Json api = define("api", object_with("enum", strings(names_in(api_names()))));
    return any_of({api, array_of(api)});
  }

  static Json schema_of(kind::Lose /*kind*/, Form<Lose> /*form*/) {
    Json tail = object_with("type", Json::string("object"));
    add_property(tail, "records", quantity_schema(kind::records), "");
    require(tail, "records");
    return any_of({object_with("enum", strings(names_in(lose_words))), closed(std::move(tail))});
  }

  Json schema_of(kind::Config kind, Form<Config> /*form*/) {
    if (kind.altered || kind.with_producer) return literal(R"({"type": "object"})");
    return define(fmt::format("{}_config", highwater::name_of(kind.scope)),
                  config_schema(kind.scope));
  }

  Json schema_of(const kind::Servers& kind, Form<std::vector<Server>> /*form*/) {
    const Json server = schema_of(kind::Object{"server"}, Form<Server>{});
    std::vector<Json> choices{quantity_schema({Unit::count, 1, kind.limit}),
                              array_of(any_of({server, quantity_schema(kind::id)}))};
    if (kind.may_combine) choices.push_back(literal(R"({"enum": ["combined"]})"));
    return any_of(std::move(choices));
  }

  Json schema_of(kind::Condition /*kind*/, Form<Condition> /*form*/) {
    const Json expectation = define("expectation", expectation_schema());
    return any_of({expectation, schema_of(kind::Object{"sent"}, Form<Sent>{})});
  }

  Json schema_of(kind::Outcome /*kind*/, Form<Outcome> /*form*/) {
    Json outcome = form_schema<Outcome>();
    add_fields(outcome, Owner::run);
    return define("outcome", closed(std::move(outcome)));
  }

  Json schema_of(kind::Step /*kind*/, Form<Step> /*form*/) {
    Json step = form_schema<Step>();
    Json choices = Json::array();
    for (const ActionInfo& info : all_actions()) choices.items.push_back(action_schema(info));
    choices.items.push_back(literal(R"({"required": ["expect"],
        "properties": {"expect": {"$ref": "#/$defs/expectation"}, "for": false}})"));
    step.set("oneOf", std::move(choices));
    step.set("unevaluatedProperties", Json::boolean(false));
    return define("step", std::move(step));
  }

  Json action_schema(const ActionInfo& info) {
    Json action = Json::object();
    add_property(action, "do", object_with("const", Json::string(info.name)), info.meaning);
    require(action, "do");
    std::visit(Overloaded{[](const Expectation&) {},
                          [&]<class T>(const T&) { this->add_properties<T>(action); }},
               blank_action(info));
    if (info.effect != ActionInfo::Effect::hold)
      add_property(action, "for", Json::boolean(false), "");
    for (const std::string_view name : info.either) {
      if (name.empty()) continue;
      Json choice = Json::object();
      require(choice, name);
      member_or(action, "anyOf", Json::array()).items.push_back(std::move(choice));
    }
    return action;
  }

  Json definitions_ = literal(basic_definitions);
};

}  // namespace

std::string json_schema() {
  return to_page(SchemaBuilder().build());
}

}  // namespace highwater::scenario
