// The command line's flags, as edits to the file's JSON. What they set is then read like the rest.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "kafka/config/library_spelling.hpp"
#include "kafka/config/mirror_settings.hpp"
#include "scenario/json/stages.hpp"

namespace highwater::scenario {
namespace {

constexpr auto key_prefixes = std::to_array<Named<Scope>>({
    {"broker", Scope::server},
    {"topic", Scope::topic},
    {"producer", Scope::producer},
    {"consumer", Scope::consumer},
});

constexpr ScopeSet cluster_side = only(Scope::server) | only(Scope::topic);
constexpr ScopeSet client_side = only(Scope::producer) | only(Scope::consumer);

void stamp(Json& json, Origin origin) {
  json.origin = origin;
  for (Json& item : json.items) stamp(item, origin);
}

// The objects in a list, or the lone object that stands for one.
std::vector<Json*> objects_under(Json* parent, std::string_view name) {
  std::vector<Json*> objects;
  Json* const list = parent != nullptr ? parent->find(name) : nullptr;
  if (list == nullptr) return objects;
  if (list->is_object()) return {list};
  for (Json& item : list->items) {
    if (item.is_object()) objects.push_back(&item);
  }
  return objects;
}

void erase_key(Json& owner, std::string_view key) {
  Json* const config = owner.find("config");
  if (config != nullptr && config->is_object()) config->erase(key);
}

Library library_in(const Json& client) {
  const Json* name = client.find("library");
  const auto* row = name != nullptr ? row_named(library_names, trimmed(name->text)) : nullptr;
  return row != nullptr ? row->value : Library::java;
}

// Whether the key of a client's flag means anything to it.
bool takes_key(const Json& owner, Scope scope, std::string_view key) {
  const Library library = library_in(owner);
  return library == Library::java ? (scopes_of(key) & only(scope)) != 0
                                  : library_key(library, scope, key) != nullptr;
}

// One flag.
class Edit {
 public:
  Edit(std::string_view flag, std::string_view argument, Json& root, Problems& problems)
      : argument_(to_utf8(argument)),
        origin_(problems.add_flag(fmt::format("{} {}", flag, argument_))),
        root_(&root),
        problems_(&problems) {}

  void set_member(std::string_view name) const { root_->set(name, mine(Json::string(argument_))); }

  void set_mode() const {
    for (Json* const cluster : clusters()) {
      if (cluster->is_object()) cluster->set("mode", mine(Json::string(argument_)));
    }
  }

  // The flag beats a file that says the opposite.
  void switch_fixes(std::string_view list_name, std::string_view opposite_name) const {
    const std::vector<std::string_view> fixes = split(argument_, ", ");
    if (fixes.empty()) refuse("needs the name of a fix");
    for (const std::string_view fix : fixes) {
      const auto is_it = [fix](const Json& item) {
        return equal_ignoring_case(trimmed(item.text), fix);
      };
      std::erase_if(list_named(opposite_name).items,
                    [&](const Json& item) { return item.origin.flag == 0 && is_it(item); });
      Json& list = list_named(list_name);
      if (std::ranges::none_of(list.items, is_it)) list.items.push_back(mine(Json::string(fix)));
    }
  }

  void set() const {
    const std::size_t equals = argument_.find('=');
    const std::string_view key = trimmed(std::string_view(argument_).substr(0, equals));
    if (equals == std::string::npos || key.empty()) {
      refuse("expected KEY=VALUE");
      return;
    }
    std::optional<Json> value = value_of(trimmed(std::string_view(argument_).substr(equals + 1)));
    if (!value) return;
    if (key.starts_with('/')) {
      set_pointer(key, std::move(*value));
    } else if (const std::string name = lower_case(key); !set_on_mirrors(name, *value)) {
      set_config_key(name, *value);
    }
  }

 private:
  void refuse(std::string cause) const {
    problems_->add_at(Severity::error, origin_, "", std::move(cause));
  }

  [[nodiscard]] Json mine(Json json) const {
    stamp(json, origin_);
    return json;
  }

  [[nodiscard]] Json& list_named(std::string_view name) const {
    Json* const list = root_->find(name);
    if (list != nullptr && list->is_array()) return *list;
    Json made = mine(Json::array());
    if (list != nullptr && !list->is_null()) made.items.push_back(*list);
    return root_->set(name, std::move(made));
  }

  // Anything else is taken as it stands, since the reader accepts "3" for 3.
  [[nodiscard]] std::optional<Json> value_of(std::string_view text) const {
    if (text != "null" && text.find_first_of("[{\"") != 0) return mine(Json::string(text));
    ParsedJson parsed = parse_json(text);
    for (JsonProblem& problem : parsed.problems) refuse(std::move(problem.cause));
    if (!parsed.json) return std::nullopt;
    return mine(std::move(*parsed.json));
  }

  void set_pointer(std::string_view pointer, Json value) const {
    const std::vector<std::string> tokens = pointer_tokens(pointer);
    if (std::ssize(tokens) > limits::nesting.most) {
      refuse(limits::nesting.exceeded());
      return;
    }
    Json* at = root_;
    std::string reached;
    for (const std::string& token : tokens) {
      at = step_into(*at, token, reached);
      if (at == nullptr) return;
      reached += pointer_step(token);
    }
    value.key = std::move(at->key);
    *at = std::move(value);
  }

  // Makes what is missing on the way.
  Json* step_into(Json& json, const std::string& token, const std::string& reached) const {
    const std::optional<std::size_t> index = array_index(token);
    if (json.is_null()) json.type = token == "-" ? Json::Type::array : Json::Type::object;
    if (json.is_object()) {
      Json* const member = json.find(token);
      return member != nullptr ? member : &json.set(token, mine({}));
    }
    if (json.is_scalar()) {
      refuse(fmt::format("{} is {}, which has no {}", reached, in_quotes(json.text),
                         in_quotes(token)));
      return nullptr;
    }
    if (token == "-") return &json.items.emplace_back(mine({}));
    if (index && *index < json.items.size()) return &json.items[*index];
    refuse(fmt::format(R"({} has no item {}: it has {}, numbered from 0, and "-" adds one)",
                       reached, in_quotes(token), json.items.size()));
    return nullptr;
  }

  // Returns whether the key is for them: it says so, or means nothing else.
  [[nodiscard]] bool set_on_mirrors(std::string_view key, const Json& value) const {
    constexpr std::string_view prefix = "mirror:";
    const std::vector<Json*> mirrors = objects_under(root_, "mirrors");
    if (key.starts_with(prefix)) {
      key = trimmed(key.substr(prefix.size()));
      if (mirrors.empty()) refuse("this scenario has no mirror");
    } else if (mirrors.empty() || mirror_key(key) == nullptr || scopes_of(key) != 0) {
      return false;
    }
    for (Json* const mirror : mirrors) set_in_config(*mirror, key, value);
    return true;
  }

  [[nodiscard]] std::vector<Json*> clusters() const {
    if (root_->find("clusters") != nullptr) return objects_under(root_, "clusters");
    return {&object_under(*root_, "cluster")};
  }

  void set_config_key(std::string_view key, const Json& value) const {
    ScopeSet wanted = cluster_side | client_side;
    if (const std::size_t colon = key.find(':'); colon != std::string_view::npos) {
      const std::string_view word = key.substr(0, colon);
      const auto* const prefix = row_named(key_prefixes, word);
      if (prefix == nullptr) {
        refuse("unknown prefix " + in_quotes(word) + suggestion(word, names_in(key_prefixes)));
        return;
      }
      wanted = prefix->value == Scope::server ? cluster_side : only(prefix->value);
      key = trimmed(key.substr(colon + 1));
    }
    const ScopeSet known = scopes_of(key) != 0 ? scopes_of(key) : library_scopes_of(key);
    const ScopeSet scopes = known & wanted;
    if (known == 0) {
      refuse(unknown_text(key, wanted));
    } else if (scopes == 0) {
      refuse(fmt::format("{} does not go with that prefix; use {}", in_quotes(key),
                         prefixes_text(known)));
    } else if ((scopes & cluster_side) != 0 && (scopes & client_side) != 0) {
      refuse(fmt::format("{} means different things to brokers and clients; prefix it with {}",
                         in_quotes(key), prefixes_text(scopes)));
    } else {
      set_in_scopes(key, value, scopes);
    }
  }

  [[nodiscard]] ScopeSet library_scopes_of(std::string_view key) const {
    ScopeSet scopes = 0;
    for (const Scope scope : {Scope::producer, Scope::consumer}) {
      for (const Json* client :
           objects_under(root_, fmt::format("{}s", highwater::name_of(scope)))) {
        if (takes_key(*client, scope, key)) scopes |= only(scope);
      }
    }
    return scopes;
  }

  static std::string unknown_text(std::string_view key, ScopeSet wanted) {
    bool is_property = key.find('/') != std::string_view::npos;
    properties(Form<Document>{}, [&](Label label, auto&&...) { is_property |= label.name == key; });
    if (!is_property) return unknown_key_text(wanted, key);
    return fmt::format("Kafka has no key {}; did you mean the JSON pointer {}?", in_quotes(key),
                       in_quotes(fmt::format("/{}", key)));
  }

  static std::string prefixes_text(ScopeSet scopes) {
    std::string text;
    for (const auto& [name, scope] : key_prefixes) {
      if ((scopes & only(scope)) != 0)
        text += fmt::format("{}{}:", text.empty() ? "" : " or ", name);
    }
    return text;
  }

  void set_in_scopes(std::string_view key, const Json& value, ScopeSet scopes) const {
    if ((scopes & only(Scope::server)) != 0) {
      set_on_servers(key, value);
      return;
    }
    bool changed = false;
    for (const auto& [name, scope] : key_prefixes) {
      if ((scopes & only(scope)) == 0) continue;
      for (Json* const owner : objects_under(root_, fmt::format("{}s", name))) {
        if (!takes_key(*owner, scope, key)) continue;
        if (library_in(*owner) != Library::java) erase_key(*owner, key);  // so that it comes last
        set_in_config(*owner, key, value);
        changed = true;
      }
    }
    if (!changed) {
      problems_->add_at(Severity::warning, origin_, "",
                        fmt::format("nothing in this scenario takes {}", key));
    }
  }

  // Whatever would have beaten the key goes: each server's own value, a synonym, a topic's
  // override.
  void set_on_servers(std::string_view key, const Json& value) const {
    std::vector<std::string_view> beaten{key};
    std::string_view topic_key = key;
    for (const ConfigKey& candidate : modelled_keys()) {
      std::vector<std::string_view> synonyms = split(candidate.synonyms, " ");
      if (!contains(synonyms, key)) continue;
      beaten = std::move(synonyms);
      topic_key = candidate.name;
    }
    for (Json* const topic : objects_under(root_, "topics")) erase_key(*topic, topic_key);
    for (Json* const cluster : clusters()) {
      std::vector<Json*> owners = objects_under(cluster, "brokers");
      for (Json* const controller : objects_under(cluster, "controllers"))
        owners.push_back(controller);
      owners.push_back(cluster);
      for (Json* const owner : owners) {
        for (const std::string_view name : beaten) erase_key(*owner, name);
      }
      if (cluster->is_object()) set_in_config(*cluster, key, value);
    }
  }

  void set_in_config(Json& owner, std::string_view key, const Json& value) const {
    Json& config = object_under(owner, "config");
    if (config.is_object()) config.set(key, value);
  }

  // If it is there but no object, the reader will say so.
  Json& object_under(Json& parent, std::string_view name) const {
    Json* const member = parent.find(name);
    return member != nullptr && !member->is_null() ? *member
                                                   : parent.set(name, mine(Json::object()));
  }

  std::string argument_;
  Origin origin_;
  Json* root_;
  Problems* problems_;
};

}  // namespace

void apply_overrides(const Overrides& overrides, Json& root, Problems& problems) {
  if (!root.is_object()) return;
  for (const std::string& text : overrides.set) Edit("--set", text, root, problems).set();
  if (overrides.seed) Edit("--seed", *overrides.seed, root, problems).set_member("seed");
  if (overrides.kafka) Edit("--kafka", *overrides.kafka, root, problems).set_member("kafka");
  if (overrides.mode) Edit("--mode", *overrides.mode, root, problems).set_mode();
  for (const std::string& fix : overrides.without) {
    Edit("--without", fix, root, problems).switch_fixes("without", "with");
  }
  for (const std::string& fix : overrides.with) {
    Edit("--with", fix, root, problems).switch_fixes("with", "without");
  }
}

}  // namespace highwater::scenario
