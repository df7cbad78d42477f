#include "scenario/json/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <initializer_list>
#include <limits>
#include <utility>
#include <vector>

#include "base/words.hpp"
#include "kafka/config/catalogue.hpp"
#include "kafka/config/mirror_settings.hpp"
#include "kafka/protocol/api.hpp"
#include "scenario/fields.hpp"
#include "scenario/json/json.hpp"
#include "scenario/json/schema.hpp"
#include "scenario/limits.hpp"

namespace highwater::scenario {
namespace {

std::string table_row(std::initializer_list<std::string_view> cells) {
  std::string row = "|";
  for (const std::string_view cell : cells) row += cell.empty() ? " |" : fmt::format(" {} |", cell);
  return row + '\n';
}

std::string table_head(std::initializer_list<std::string_view> cells) {
  std::string rule = "|";
  for (std::size_t column = 0; column < cells.size(); ++column) rule += "---|";
  return table_row(cells) + rule + '\n';
}

std::string code(std::string_view text) {
  return text.empty() ? "" : fmt::format("`{}`", text);
}

void append(std::string& list, std::string_view separator, std::string_view item) {
  if (!list.empty() && !item.empty()) list += separator;
  list += item;
}

std::string code_list(std::span<const std::string_view> words) {
  std::string list;
  for (const std::string_view word : words) append(list, ", ", code(word));
  return list;
}

const Json& member(const Json& object, std::string_view name) {
  static const Json absent;
  const Json* const found = object.find(name);
  return found != nullptr ? *found : absent;
}

std::string type_text(const Json& schema) {
  if (const Json* const reference = schema.find("$ref")) {
    std::string name = reference->text.substr(reference->text.rfind('/') + 1);
    std::ranges::replace(name, '_', ' ');
    return name;
  }
  if (const Json* const items = schema.find("items")) {
    return "list of " +
           type_text(items->find("anyOf") != nullptr ? member(*items, "anyOf").items[0] : *items);
  }
  std::string text;
  for (const Json& word : member(schema, "enum").items) append(text, ", ", code(word.text));
  for (const Json& choice : member(schema, "anyOf").items) {
    const std::string choice_text = type_text(choice);
    append(text, " or ", choice_text == "list of " + text ? "a list" : choice_text);
  }
  const Json& type = member(schema, "type");
  append(text, "", type.is_array() ? type.items[0].text : type.text);
  return text;
}

bool is_required(const Json& object, std::string_view name) {
  return std::ranges::any_of(member(object, "required").items,
                             [name](const Json& item) { return item.text == name; });
}

// Without the fields that `base` has too.
std::string form_table(const Json& form, const Json& base = {}) {
  std::string table = table_head({"Field", "Type", "Default", "Meaning"});
  for (const Json& property : member(form, "properties").items) {
    const bool is_result_field = member(property, "$ref").text.ends_with("/range");
    if (is_result_field || member(base, "properties").find(property.key) != nullptr) continue;
    const Json* const initial = property.find("default");
    std::string default_text = initial != nullptr ? code(to_line(*initial)) : "";
    if (is_required(form, property.key)) default_text = "required";
    const bool is_fix_list = property.key == "with" || property.key == "without";
    table += table_row({code(property.key), is_fix_list ? "list of fixes" : type_text(property),
                        default_text, member(property, "description").text});
  }
  return table;
}

std::string actions_table(const Json& step) {
  std::string table = table_head({"`do`", "Fields", "Takes `for`", "Meaning"});
  for (const Json& action : member(step, "oneOf").items) {
    const Json& properties = member(action, "properties");
    const Json* const word = properties.find("do");
    if (word == nullptr) continue;
    std::string fields;
    std::string meaning = member(*word, "description").text;
    for (const Json& property : properties.items) {
      if (property.key == "do" || property.key == "for") continue;
      const std::string name = code(property.key);
      append(fields, ", ", is_required(action, property.key) ? name : "[" + name + "]");
      std::string detail = member(property, "description").text;
      if (property.find("enum") != nullptr) append(detail, ". ", type_text(property));
      const Json* const initial = property.find("default");
      if (initial != nullptr && property.key != "from" && property.key != "to") {
        append(detail, "; ", "default " + code(to_line(*initial)));
      }
      if (!detail.empty()) meaning += fmt::format("<br>{}: {}", name, detail);
    }
    table += table_row({code(member(*word, "const").text), fields,
                        properties.find("for") == nullptr ? "yes" : "", meaning});
  }
  return table;
}

std::string field_type_text(const FieldInfo& field) {
  constexpr auto shapes = std::to_array<std::string_view>(
      {"number", "milliseconds", "broker id", "text", "", "list of broker ids", "set of broker ids",
       "set of partitions"});
  std::string text = field.shape == FieldInfo::Shape::state
                         ? code_list(node_states)
                         : std::string(shapes.at(raw(field.shape)));
  if (field.nullable) text += " or null";
  switch (field.keys) {
    case FieldInfo::Keys::brokers: return "map from broker id to " + text;
    case FieldInfo::Keys::errors: return "map from error name to " + text;
    case FieldInfo::Keys::percentiles:
      return fmt::format("map from {} to {}", code_list(key_names(field.keys)), text);
    default: return text;
  }
}

std::string fields_table() {
  std::string table = table_head({"Field", "Of", "Type", "Meaning"});
  for (const FieldInfo& field : all_fields()) {
    std::string owners;
    for (std::size_t index = 0; index < subject_names.size(); ++index) {
      if (is_checkable(field, static_cast<Owner>(index)))
        append(owners, ", ", subject_names.at(index));
    }
    if (is_checkable(field, Owner::run)) append(owners, ", ", "run");
    table += table_row({code(field.name), owners, field_type_text(field), field.meaning});
  }
  return table;
}

std::string fixes_table() {
  std::string table = table_head({"Fix", "Since", "Only in", "What it brings"});
  for (const FixInfo& fix : all_fixes()) {
    table += table_row({code(fix.name), fix.is_proposed() ? "Proposed" : fix.since.text,
                        fix.only_in ? title_of(*fix.only_in) : "", fix.meaning});
  }
  return table;
}

std::vector<std::string_view> without_packages(std::string_view values) {
  std::vector<std::string_view> names = split(values, " ,");
  for (std::string_view& name : names) {
    if (name.starts_with("org.")) name.remove_prefix(name.rfind('.') + 1);
  }
  return names;
}

std::string key_spans_table() {
  std::string table = table_head({"Key", "From", "Before", "Only in"});
  std::string_view previous;
  for (const ConfigKey& key : modelled_keys()) {
    const KeySpan span = span_of(static_cast<Scope>(std::countr_zero(key.scopes)), key.name);
    const bool came = span.since.text != first_version.text;
    const bool went = span.until.text != no_version.text;
    if (!(came || went || span.only_in) || std::exchange(previous, key.name) == key.name) continue;
    table += table_row({code(key.name), came ? span.since.text : "", went ? span.until.text : "",
                        span.only_in ? title_of(*span.only_in) : ""});
  }
  return table;
}

std::string earlier_defaults_table() {
  std::string table = table_head({"Key", "Of", "Before", "Value"});
  for (const EarlierDefault& row : earlier_defaults()) {
    std::string owners;
    for (const Scope scope : {Scope::server, Scope::producer, Scope::consumer, Scope::admin}) {
      if ((row.scopes & only(scope)) != 0) append(owners, ", ", highwater::name_of(scope));
    }
    table +=
        table_row({code(row.key), owners, row.before.text, code_list(without_packages(row.value))});
  }
  return table;
}

std::string limits_list() {
  std::string list;
  for (const Limit& limit : limits::all) list += fmt::format("- {}\n", limit.text);
  return list;
}

std::string values_text(const ConfigKey& key) {
  using enum ConfigKey::Type;
  if (key.type == text) return "text";
  if (key.type == ratio) return "0 to 1";
  if (key.type == replicas) return "`*`, or `partition:broker` pairs";
  if (key.type != number) {
    const bool is_list = key.type == choices || key.type == java_classes;
    return (is_list ? "list of " : "") + code_list(without_packages(key.choices));
  }
  constexpr std::int64_t int_max = std::numeric_limits<std::int32_t>::max();
  if (key.max < int_max) return fmt::format("{} to {}", key.min, key.max);
  const std::string_view width = key.max == int_max ? "int" : "long";
  return key.min < -1 ? std::string(width) : fmt::format("{} from {}", width, key.min);
}

// The keys of exactly these scopes, the admin client aside.
std::string keys_table(ScopeSet scopes) {
  std::string table = table_head({"Key", "Values", "Default", "Meaning"});
  for (const ConfigKey& key : modelled_keys()) {
    if ((key.scopes & ~only(Scope::admin)) != scopes) continue;
    const std::string initial = key.synonyms.empty()
                                    ? code_list(without_packages(key.default_value))
                                    : code_list(split(key.synonyms, " "));
    const std::string meaning = fmt::format(
        "{}{}", key.meaning, key.use == ConfigKey::Use::dynamic ? ". Can be altered" : "");
    table += table_row({code(key.name), values_text(key), initial, meaning});
  }
  return table;
}

std::string mirror_keys_table() {
  std::string table = table_head({"Key", "Default", "Meaning"});
  for (const MirrorKey& key : mirror_keys()) {
    std::string meaning{key.meaning};
    append(meaning, ": ", code_list(split(key.choices, " ")));
    if (key.since.text != MirrorKey{}.since.text)
      meaning += fmt::format(". From {}", key.since.text);
    table += table_row({code(key.name), code(key.default_value), meaning});
  }
  return table;
}

std::string table_named(std::string_view name, const Json& schema) {
  constexpr ScopeSet clients = only(Scope::producer) | only(Scope::consumer);
  constexpr auto key_tables = std::to_array<Named<ScopeSet>>({
      {"server keys", only(Scope::server)},
      {"topic keys", only(Scope::topic)},
      {"producer keys", only(Scope::producer)},
      {"consumer keys", only(Scope::consumer)},
      {"client keys", clients},
      {"connection keys", clients | only(Scope::server)},
  });
  if (const auto* const keys = row_named(key_tables, name)) return keys_table(keys->value);
  const Json& definitions = member(schema, "$defs");
  if (name == "scenario") return form_table(schema);
  if (name == "actions") return actions_table(member(definitions, "step"));
  if (name == "named_cluster")
    return form_table(member(definitions, name), member(definitions, "cluster"));
  if (name == "mirror keys") return mirror_keys_table();
  if (name == "fields") return fields_table();
  if (name == "fixes") return fixes_table();
  if (name == "key spans") return key_spans_table();
  if (name == "earlier defaults") return earlier_defaults_table();
  if (name == "limits") return limits_list();
  if (name == "apis") return code_list(names_in(api_names())) + '\n';
  HW_ASSERT(definitions.find(name) != nullptr);
  return form_table(member(definitions, name));
}

}  // namespace

std::string with_reference_tables(std::string_view markdown) {
  constexpr std::string_view opening = "<!-- table: ";
  constexpr std::string_view opening_end = " -->\n";
  const Json schema = parse_json(json_schema()).json.value_or(Json{});
  std::string page;
  for (std::size_t start = markdown.find(opening); start != std::string_view::npos;
       start = markdown.find(opening)) {
    const std::size_t name_start = start + opening.size();
    const std::size_t name_end = markdown.find(opening_end, name_start);
    const std::size_t end = markdown.find("<!-- end -->", name_end);
    HW_ASSERT(end != std::string_view::npos);
    page += markdown.substr(0, name_end + opening_end.size());
    page += '\n' + table_named(markdown.substr(name_start, name_end - name_start), schema) + '\n';
    markdown.remove_prefix(end);
  }
  return page += markdown;
}

}  // namespace highwater::scenario
