// What Kafka would refuse in a config, and what Highwater would ignore.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <set>
#include <utility>

#include "base/words.hpp"
#include "kafka/config/catalogue.hpp"
#include "kafka/config/catalogue_conflicts.hpp"
#include "kafka/config/catalogue_strictness.hpp"
#include "kafka/config/config_view.hpp"
#include "kafka/config/keys.hpp"

namespace highwater {
namespace {

using Weight = ConfigProblem::Weight;
using ConfigValue = Parsed<std::string>;

constexpr std::array written_scopes{Scope::server, Scope::topic, Scope::producer, Scope::consumer};

// An unmodelled key that deserves more than the usual warning.
struct KeyRemark {
  std::string_view name;
  Weight weight;
  std::string_view remark;
  std::string_view harmless_value;
};

constexpr std::string_view no_tiers = "tiered storage is not simulated";

constexpr auto key_remarks = std::to_array<KeyRemark>({
    {"transaction.two.phase.commit.enable", Weight::ignored_but_matters,
     "two-phase commit is not simulated", "false"},
    {"remote.storage.enable", Weight::ignored_but_matters, no_tiers, "false"},
    {"remote.log.storage.system.enable", Weight::ignored_but_matters, no_tiers, "false"},
    {"partitioner.class", Weight::ignored, "the built-in partitioner is used"},
    {"zookeeper.metadata.migration.enable", Weight::refused,
     "migration from ZooKeeper to KRaft is not simulated", "false"},
    {"quota.producer.default", Weight::ignored_but_matters, R"(give the cluster "quotas" instead)"},
    {"quota.consumer.default", Weight::ignored_but_matters, R"(give the cluster "quotas" instead)"},
    {"broker.rack", Weight::ignored, R"(give the broker a "rack" instead)"},
    {"bootstrap.servers", Weight::ignored, R"(list broker ids under "bootstrap" instead)"},
});

ConfigValue canonical_number(const ConfigKey& key, std::string_view value) {
  const Parsed<std::int64_t> number = parse_quantity(Unit::count, value);
  if (!number.value) {
    return ConfigValue::refused(number.problem +
                                (key.name.ends_with(".ms") ? " (of milliseconds)" : ""));
  }
  if (*number.value < key.min)
    return ConfigValue::refused(fmt::format("must be at least {}", key.min));
  if (*number.value > key.max)
    return ConfigValue::refused(fmt::format("must be at most {}", key.max));
  return {std::to_string(*number.value)};
}

ConfigValue canonical_choice(const ConfigKey& key, std::string_view value) {
  const std::vector<std::string_view> choices = split(key.choices, " ");
  std::string word = lower_case(trimmed(value));
  if (contains(choices, word)) return {std::move(word)};
  if (key.name == keys::auto_offset_reset && word.starts_with("by_duration:p"))
    return {"by_duration" + std::string{trimmed(value).substr(word.find(':'))}};
  // A wrong number is no misspelling of another one.
  const bool numeric = parse_quantity(Unit::count, word).value.has_value();
  return ConfigValue::refused(fmt::format("invalid value {}{}", in_quotes(value),
                                          suggestion(numeric ? "" : word, choices)));
}

ConfigValue canonical_choices(const ConfigKey& key, std::string_view value) {
  std::string list;
  for (const std::string_view part : split(value, ", ")) {
    ConfigValue choice = canonical_choice(key, part);
    if (!choice.value) return choice;
    list += (list.empty() ? "" : ",") + *choice.value;
  }
  return {list};
}

// "RoundRobinAssignor" and "round-robin" both come to "roundrobin".
std::string bare_class_name(std::string_view name) {
  std::string bare = lower_case(name.substr(name.rfind('.') + 1));
  std::erase_if(bare, [](char letter) { return letter == '-' || letter == '_'; });
  for (const std::string_view suffix : {"assignor", "replicaselector"}) {
    if (bare.ends_with(suffix)) bare.resize(bare.size() - suffix.size());
  }
  return bare;
}

// Somebody's own, which Kafka would load.
bool is_custom_class(std::string_view name) {
  return contains(name, '.') && !lower_case(name).starts_with("org.apache.kafka.");
}

ConfigValue canonical_classes(const ConfigKey& key, std::string_view value) {
  const std::vector<std::string_view> classes = split(key.choices, " ");
  const std::vector<std::string_view> parts = split(value, ", ");
  if (parts.empty()) return ConfigValue::refused("must name a class");
  std::vector<std::string_view> chosen;
  for (const std::string_view part : parts) {
    if (is_custom_class(part)) {
      chosen.push_back(part);
      continue;
    }
    const auto known = std::ranges::find(classes, bare_class_name(part), bare_class_name);
    if (known == classes.end()) {
      return ConfigValue::refused(fmt::format("{} is not simulated; the choices are {}",
                                              in_quotes(part), fmt::join(classes, ", ")));
    }
    if (contains(chosen, *known)) return ConfigValue::refused(in_quotes(part) + " is given twice");
    chosen.push_back(*known);
  }
  return {fmt::to_string(fmt::join(chosen, ","))};
}

ConfigValue canonical_replicas(std::string_view value) {
  if (throttled_replicas(value)) return {fmt::to_string(fmt::join(split(value, ", "), ","))};
  return ConfigValue::refused(R"(must be "*", or pairs of a partition and a broker: "0:1,0:2")");
}

bool is_format_key(std::string_view key) {
  return key.ends_with(keys::message_format_version);
}

ConfigValue canonical_format(std::string_view value) {
  if (protocol_named(value)) return {std::string{trimmed(value)}};
  return ConfigValue::refused(R"(must name a release, such as "0.10.2" or "2.8-IV1")");
}

std::string removal_text(const Release& release, std::string_view key) {
  return fmt::format("Kafka {} no longer has {}, so it is ignored", name_of(release), key);
}

// These are free text, and are read as they are written.
bool is_heeded(Mode mode, std::string_view key) {
  return key == keys::client_id ||
         key ==
             (mode == Mode::kraft ? keys::metadata_log_dir : keys::inter_broker_protocol_version);
}

ConfigProblem unmodelled_problem(const Release& release, const UnmodelledKey& key,
                                 const ConfigEntry& entry) {
  if (key.removed && !config_rules_of(release).has_removed_keys)
    return {Weight::ignored, entry.key, removal_text(release, entry.key)};
  if (std::optional<std::string> demand = demand_on_unmodelled(entry))
    return {Weight::ignored_but_matters, entry.key, std::move(*demand)};
  const KeyRemark* const remark = row_named(key_remarks, entry.key);
  if (remark == nullptr || (!remark->harmless_value.empty() &&
                            equal_ignoring_case(remark->harmless_value, trimmed(entry.value)))) {
    return {Weight::ignored, entry.key, entry.key + " is not modelled, so it is ignored"};
  }
  if (remark->weight == Weight::refused)
    return {remark->weight, entry.key, std::string{remark->remark}};
  return {remark->weight, entry.key, fmt::format("{} is ignored: {}", entry.key, remark->remark)};
}

// A topic key's name on a server, or the reverse.
std::string_view counterpart_of(Scope scope, std::string_view name) {
  for (const ConfigKey& key : modelled_keys()) {
    const std::vector<std::string_view> synonyms = split(key.synonyms, " ");
    if (scope == Scope::topic && contains(synonyms, name)) return key.name;
    if (scope == Scope::server && key.name == name && !synonyms.empty()) return synonyms.front();
  }
  return {};
}

std::string misplaced_text(Scope scope, std::string_view name) {
  const ScopeSet homes = scopes_of(name);
  if (homes == 0) return unknown_key_text(only(scope), name);
  std::string places;
  for (const Scope home : written_scopes) {
    if ((homes & only(home)) == 0) continue;
    places += places.empty() ? "" : " or ";
    places += home == Scope::server ? "the cluster" : fmt::format("a {}", name_of(home));
  }
  const std::string_view counterpart = counterpart_of(scope, name);
  return fmt::format("{} is not a {} key: it belongs in the config of {}{}", in_quotes(name),
                     name_of(scope), places,
                     counterpart.empty() ? "" : "; did you mean " + in_quotes(counterpart) + "?");
}

std::string absence_text(const Release& release, Mode mode, Scope scope, const std::string& key) {
  const KeySpan span = span_of(scope, key);
  if (span.includes(release)) return fmt::format("{} has no effect in {}", key, title_of(mode));
  if (is_format_key(key) && release.reaches(span.until) &&
      config_rules_of(release).has_removed_keys) {
    return fmt::format("Kafka {} ignores {} unless inter.broker.protocol.version is below {}",
                       name_of(release), key, span.until.text);
  }
  if (release.reaches(span.until)) return removal_text(release, key);
  return fmt::format("{} came with Kafka {}, so {} ignores it", key, span.since.text,
                     name_of(release));
}

Parsed<std::string> canonical_ratio(std::string_view value) {
  const std::string text{trimmed(value)};
  char* end = nullptr;
  const double ratio = std::strtod(text.c_str(), &end);
  const bool is_in_range = ratio >= 0 && ratio <= 1;
  if (text.empty() || *end != 0 || !is_in_range)
    return {.problem = "expected a number from 0 to 1"};
  return {text};
}

// What stands in for a canonical value that Kafka takes, and that is not modelled.
std::optional<std::string> stand_in_for(const ConfigKey& key, std::string_view value) {
  if (key.name == keys::auto_offset_reset && value.starts_with("by_duration:"))
    return "by_duration is not simulated: latest stands in for it";
  if (key.name == keys::group_remote_assignor && value != "uniform" && value != "range") {
    return fmt::format(
        "a custom group.remote.assignor is not simulated: {} stands in for it. Kafka refuses the "
        "member unless group.consumer.assignors has one of exactly that name",
        equal_ignoring_case(value, "range") ? "range" : "uniform");
  }
  const bool has_custom = std::ranges::any_of(split(value, ","), is_custom_class);
  if (key.type == ConfigKey::Type::java_class && has_custom)
    return "a custom replica selector is not simulated: RackAwareReplicaSelector stands in for it";
  if (key.type == ConfigKey::Type::java_classes && has_custom)
    return "a custom assignor is not simulated: Kafka's own of that name, or else RangeAssignor, "
           "stands in for it";
  return std::nullopt;
}

std::optional<ConfigProblem> entry_problem(const Release& release, Mode mode, Scope scope,
                                           const ConfigEntry& entry) {
  if (const ConfigKey* const key = modelled_key(scope, entry.key)) {
    const ConfigValue value = canonical_value(as_in(release, *key), entry.value);
    if (!value.value) return ConfigProblem{Weight::refused, entry.key, value.problem};
    if (!has_effect(release, mode, scope, entry.key))
      return ConfigProblem{Weight::ignored, entry.key,
                           absence_text(release, mode, scope, entry.key)};
    std::optional<std::string> caveat = demand_on_release(release, *key, *value.value);
    if (!caveat) caveat = stand_in_for(*key, *value.value);
    if (!caveat) return std::nullopt;
    return ConfigProblem{Weight::ignored_but_matters, entry.key, std::move(*caveat)};
  }
  if (const UnmodelledKey* const key = unmodelled_key(scope, entry.key)) {
    if (is_heeded(mode, entry.key) && !demand_on_unmodelled(entry)) return std::nullopt;
    return unmodelled_problem(release, *key, entry);
  }
  return ConfigProblem{Weight::refused, entry.key, misplaced_text(scope, entry.key)};
}

}  // namespace

ScopeSet scopes_of(std::string_view name) {
  ScopeSet scopes = 0;
  for (const Scope scope : written_scopes) {
    if (modelled_key(scope, name) != nullptr || unmodelled_key(scope, name) != nullptr) {
      scopes |= only(scope);
    }
  }
  return scopes;
}

std::string unknown_key_text(ScopeSet scopes, std::string_view name) {
  std::vector<std::string_view> names;
  for (const ConfigKey& key : modelled_keys()) {
    if ((key.scopes & scopes) != 0) names.push_back(key.name);
  }
  for (const UnmodelledKey& key : unmodelled_keys()) {
    if ((key.scopes & scopes) != 0 && !key.name.ends_with('.')) names.push_back(key.name);
  }
  return fmt::format("Kafka has no key {}{}", in_quotes(name), suggestion(name, names));
}

Parsed<std::string> canonical_value(const ConfigKey& key, std::string_view value) {
  if (key.type == ConfigKey::Type::number) return canonical_number(key, value);
  if (key.type == ConfigKey::Type::ratio) return canonical_ratio(value);
  if (key.type == ConfigKey::Type::choices) return canonical_choices(key, value);
  if (is_format_key(key.name)) return canonical_format(value);
  if (key.type == ConfigKey::Type::text) return {std::string{trimmed(value)}};
  if (key.type == ConfigKey::Type::replicas) return canonical_replicas(value);
  if (key.type == ConfigKey::Type::java_class || key.type == ConfigKey::Type::java_classes)
    return canonical_classes(key, value);
  return canonical_choice(key, value);
}

std::vector<ConfigProblem> check_config(const Release& release, Mode mode, Scope scope,
                                        const Config& config, const Config& beneath) {
  std::vector<ConfigProblem> problems;
  if (config.empty()) return problems;
  std::set<std::string_view> seen;
  for (const ConfigEntry& entry : config) {
    if (!seen.insert(entry.key).second) {
      problems.push_back({Weight::refused, entry.key, in_quotes(entry.key) + " is given twice"});
    } else if (auto problem = entry_problem(release, mode, scope, entry)) {
      problems.push_back(std::move(*problem));
    }
  }
  find_conflicts(release, scope, config, beneath, problems);
  return problems;
}

}  // namespace highwater
