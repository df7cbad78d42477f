// What Kafka would refuse in a config, and what Highwater would ignore.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <set>
#include <utility>

#include "protocol/catalogue.hpp"
#include "protocol/config_view.hpp"
#include "protocol/words.hpp"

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

constexpr std::string_view no_transactions = "transactions are not simulated";
constexpr std::string_view no_tiers = "tiered storage is not simulated";

constexpr auto key_remarks = std::to_array<KeyRemark>({
    {"transactional.id", Weight::ignored_but_matters, no_transactions},
    {"transaction.two.phase.commit.enable", Weight::ignored_but_matters, no_transactions, "false"},
    {"isolation.level", Weight::ignored_but_matters, no_transactions, "read_uncommitted"},
    {"remote.storage.enable", Weight::ignored_but_matters, no_tiers, "false"},
    {"remote.log.storage.system.enable", Weight::ignored_but_matters, no_tiers, "false"},
    {"replica.selector.class", Weight::ignored_but_matters, "consumers always read from leaders"},
    {"partitioner.class", Weight::ignored, "the built-in partitioner is used"},
    {"group.id", Weight::ignored,
     "groups are not simulated by this version, so the consumer reads every partition"},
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
  if (key.name == "auto.offset.reset" && word.starts_with("by_duration:")) {
    return ConfigValue::refused("by_duration is not simulated by this version");
  }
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

ConfigProblem unmodelled_problem(const Release& release, const UnmodelledKey& key,
                                 const ConfigEntry& entry) {
  if (key.removed) {
    return {
        Weight::ignored, entry.key,
        fmt::format("Kafka {} no longer has {}, so it is ignored", name_of(release), entry.key)};
  }
  const KeyRemark* const remark = row_named(key_remarks, entry.key);
  if (remark == nullptr || (!remark->harmless_value.empty() &&
                            equal_ignoring_case(remark->harmless_value, trimmed(entry.value)))) {
    return {Weight::ignored, entry.key, entry.key + " is not modelled, so it is ignored"};
  }
  return {remark->weight, entry.key, fmt::format("{} is ignored: {}", entry.key, remark->remark)};
}

// A topic key's name on a server, or the reverse.
std::string_view counterpart_of(const Release& release, Scope scope, std::string_view name) {
  for (const ConfigKey& key : modelled_keys(release)) {
    const std::vector<std::string_view> synonyms = split(key.synonyms, " ");
    if (scope == Scope::topic && contains(synonyms, name)) return key.name;
    if (scope == Scope::server && key.name == name && !synonyms.empty()) return synonyms.front();
  }
  return {};
}

std::string misplaced_text(const Release& release, Scope scope, std::string_view name) {
  const ScopeSet homes = scopes_of(release, name);
  if (homes == 0) return unknown_key_text(release, only(scope), name);
  std::string places;
  for (const Scope home : written_scopes) {
    if ((homes & only(home)) == 0) continue;
    places += places.empty() ? "" : " or ";
    places += home == Scope::server ? "the cluster" : fmt::format("a {}", name_of(home));
  }
  const std::string_view counterpart = counterpart_of(release, scope, name);
  return fmt::format("{} is not a {} key: it belongs in the config of {}{}", in_quotes(name),
                     name_of(scope), places,
                     counterpart.empty() ? "" : "; did you mean " + in_quotes(counterpart) + "?");
}

std::optional<ConfigProblem> entry_problem(const Release& release, Scope scope,
                                           const ConfigEntry& entry) {
  if (const ConfigKey* const key = modelled_key(release, scope, entry.key)) {
    const ConfigValue value = canonical_value(*key, entry.value);
    if (!value.value) return ConfigProblem{Weight::refused, entry.key, value.problem};
    if (key->type == ConfigKey::Type::choices &&
        value.value->find("compact") != std::string::npos) {
      return ConfigProblem{Weight::ignored_but_matters, entry.key,
                           "compaction is not simulated: every record of a key is kept"};
    }
    return std::nullopt;
  }
  if (const UnmodelledKey* const key = unmodelled_key(scope, entry.key)) {
    return unmodelled_problem(release, *key, entry);
  }
  return ConfigProblem{Weight::refused, entry.key, misplaced_text(release, scope, entry.key)};
}

Config usable_entries(const Release& release, Scope scope, const Config& config) {
  Config usable;
  for (const ConfigEntry& entry : config) {
    const ConfigKey* const key = modelled_key(release, scope, entry.key);
    const bool valid = key != nullptr ? canonical_value(*key, entry.value).value.has_value()
                                      : entry.key == "transactional.id";
    if (valid) usable.push_back(entry);
  }
  return usable;
}

// Collects the problems that take several keys, and blames the first of them that `config` sets.
struct Conflicts {
  const Config& config;
  std::vector<ConfigProblem>& problems;

  void add(std::initializer_list<std::string_view> keys, std::string cause,
           Weight weight = Weight::refused) const {
    for (const std::string_view key : keys) {
      if (std::ranges::find(config, key, &ConfigEntry::key) == config.end()) continue;
      problems.push_back({weight, std::string(key), std::move(cause)});
      return;
    }
  }
};

// KafkaConfig.validateValues
void find_server_conflicts(const ConfigView& server, const Conflicts& conflicts) {
  constexpr std::string_view wait = "replica.fetch.wait.max.ms";
  for (const std::string_view bound : {"replica.socket.timeout.ms", "replica.lag.time.max.ms"}) {
    if (server.number(wait) <= server.number(bound)) continue;
    conflicts.add({bound, wait},
                  fmt::format("a broker refuses to start unless {} ({}) is at least {} ({})", bound,
                              server.number(bound), wait, server.number(wait)));
  }
  if (inherited_value(server, "retention.ms") == "0") {
    conflicts.add({"log.retention.ms", "log.retention.minutes", "log.retention.hours"},
                  "a broker refuses to start unless retention is unlimited (-1) or at least 1");
  }
  constexpr std::string_view heartbeat = "broker.heartbeat.interval.ms";
  constexpr std::string_view session = "broker.session.timeout.ms";
  if (server.number(heartbeat) * 2 > server.number(session)) {
    conflicts.add(
        {heartbeat, session},
        fmt::format(
            "{} ({}) is more than half of {} ({}), so one late heartbeat gets a broker fenced",
            heartbeat, server.number(heartbeat), session, server.number(session)),
        Weight::doubtful);
  }
}

// ProducerConfig.postProcessAndValidateIdempotenceConfigs, KafkaProducer.configureDeliveryTimeout
void find_producer_conflicts(const ConfigView& producer, const Conflicts& conflicts) {
  const ProducerSettings settings = producer_settings(producer);
  const bool wanted = producer.is("enable.idempotence", "true");
  const bool demanded = wanted && producer.is_set("enable.idempotence");
  if (demanded && settings.retries == 0) {
    conflicts.add({"retries"}, "a producer with enable.idempotence=true needs retries above 0");
  }
  if (demanded && settings.acks != Acks::all) {
    conflicts.add({"acks"}, "a producer with enable.idempotence=true needs acks=all");
  }
  // Kafka insists even where other keys are about to switch idempotence off.
  if (wanted && settings.max_in_flight > 5) {
    conflicts.add({"max.in.flight.requests.per.connection"},
                  "must be at most 5 unless enable.idempotence is set to false");
  }
  if (!settings.idempotent && producer.is_set("transactional.id")) {
    conflicts.add({"transactional.id"}, "a producer with a transactional.id needs idempotence");
  }
  const std::int64_t needed = settings.delivery_timeout / 1ms;
  if (producer.number("delivery.timeout.ms") < needed) {
    conflicts.add(
        {"delivery.timeout.ms"},
        fmt::format("delivery.timeout.ms must be at least linger.ms + request.timeout.ms ({})",
                    needed));
  }
}

}  // namespace

ScopeSet scopes_of(const Release& release, std::string_view name) {
  ScopeSet scopes = 0;
  for (const Scope scope : written_scopes) {
    if (modelled_key(release, scope, name) != nullptr || unmodelled_key(scope, name) != nullptr) {
      scopes |= only(scope);
    }
  }
  return scopes;
}

std::string unknown_key_text(const Release& release, ScopeSet scopes, std::string_view name) {
  std::vector<std::string_view> names;
  for (const ConfigKey& key : modelled_keys(release)) {
    if ((key.scopes & scopes) != 0) names.push_back(key.name);
  }
  for (const UnmodelledKey& key : unmodelled_keys()) {
    if ((key.scopes & scopes) != 0 && !key.name.ends_with('.')) names.push_back(key.name);
  }
  return fmt::format("Kafka has no key {}{}", in_quotes(name), suggestion(name, names));
}

Parsed<std::string> canonical_value(const ConfigKey& key, std::string_view value) {
  if (key.type == ConfigKey::Type::number) return canonical_number(key, value);
  if (key.type == ConfigKey::Type::choices) return canonical_choices(key, value);
  return canonical_choice(key, value);
}

std::vector<ConfigProblem> check_config(const Release& release, Scope scope, const Config& config,
                                        const Config& beneath) {
  std::vector<ConfigProblem> problems;
  if (config.empty()) return problems;
  std::set<std::string_view> seen;
  for (const ConfigEntry& entry : config) {
    if (!seen.insert(entry.key).second) {
      problems.push_back({Weight::refused, entry.key, in_quotes(entry.key) + " is given twice"});
    } else if (auto problem = entry_problem(release, scope, entry)) {
      problems.push_back(std::move(*problem));
    }
  }
  const Config own = usable_entries(release, scope, config);
  const Config inherited = usable_entries(release, scope, beneath);
  const ConfigView view(release, scope, own, &inherited);
  if (scope == Scope::server) find_server_conflicts(view, {own, problems});
  if (scope == Scope::producer) find_producer_conflicts(view, {own, problems});
  return problems;
}

}  // namespace highwater
