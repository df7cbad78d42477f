// Altering the configs of topics and brokers.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include "kafka/config/catalogue_strictness.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/config_edits.hpp"
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

using AskedChanges = IncrementalAlterConfigs::Resource;
using Alteration = IncrementalAlterConfigsRequest::Resource;

enum class ConfigOperation : std::int8_t { set, remove, append, subtract };

// A scenario is forgiven much that Kafka would refuse a client, who must not come to rely on it.
std::optional<Text> why_too_loose(const scenario::Scenario& setting, Scope scope,
                                  const ConfigEntry& entry) {
  const ConfigKey* key = modelled_key(scope, entry.key);
  if (scope == Scope::topic && key != nullptr && !span_of(scope, entry.key).includes(setting.kafka))
    return "Unknown topic config name: " + entry.key;
  for (ConfigProblem& problem : check_config(setting.kafka, setting.cluster.mode, scope, {entry})) {
    if (problem.weight == ConfigProblem::Weight::ignored_but_matters)
      return std::move(problem.cause);
  }
  if (entry.key == keys::compression_type &&
      !contains(split("producer uncompressed gzip snappy lz4 zstd", " "), trimmed(entry.value)))
    return "There is no compression.type " + in_quotes(entry.value);
  if (key == nullptr) return std::nullopt;
  const std::optional<Text> demand = demand_on_case(*key, entry.value);
  return demand ? demand : demand_on_form(*key, entry.value);
}

// LogConfig.validateValues
std::optional<Refusal> check_compaction_lags(const Config& entries) {
  const auto lag = [&](std::string_view key) {
    return plain_number<std::int64_t>(scenario::value_in(entries, key).value_or(""));
  };
  const std::optional<std::int64_t> most = lag(keys::max_compaction_lag_ms);
  if (!most || lag(keys::min_compaction_lag_ms) <= most) return std::nullopt;
  return Refusal{Error::invalid_config, "min.compaction.lag.ms exceeds max.compaction.lag.ms."};
}

// What has been set on it while the cluster runs.
Config present_entries(const ServedCluster& cluster, const Alteration& alteration) {
  if (!alteration.topic) return cluster.metadata().config_of(alteration.broker).entries;
  const Topic* topic = cluster.metadata().find(*alteration.topic);
  return topic != nullptr ? topic->config.entries : Config{};
}

// None unless the key is a list. One that is not set starts from its default, whatever the brokers
// have made of that.
std::optional<Text> changed_list(const ServedCluster& cluster, const Alteration& alteration,
                                 const IncrementalAlterConfigs::Change& change) {
  const ConfigKey* key = modelled_key(alteration.topic ? Scope::topic : Scope::server, change.key);
  if (key == nullptr ||
      (key->type != ConfigKey::Type::choices && key->type != ConfigKey::Type::replicas))
    return std::nullopt;
  const ConfigKey* inherited = modelled_key(Scope::server, key->synonyms);
  const Config present = present_entries(cluster, alteration);
  const Text before{scenario::value_in(present, change.key)
                        .value_or((inherited != nullptr ? inherited : key)->default_value)};
  std::vector<std::string_view> items = split(before, ",");
  for (const std::string_view item : split(*change.value, ",")) {
    if (ConfigOperation{change.operation} == ConfigOperation::subtract) {
      std::erase(items, item);
    } else if (!contains(items, item)) {
      items.push_back(item);
    }
  }
  return fmt::to_string(fmt::join(items, ","));
}

std::optional<Refusal> add_change(const ServedCluster& cluster,
                                  const IncrementalAlterConfigs::Change& change,
                                  Alteration& alteration) {
  const ConfigOperation operation{change.operation};
  if (operation < ConfigOperation::set || operation > ConfigOperation::subtract)
    return Refusal{Error::invalid_request, "There is no such operation on " + change.key};
  if (operation == ConfigOperation::remove) {
    alteration.deleted.push_back(change.key);
    return std::nullopt;
  }
  if (!change.value) return Refusal{Error::invalid_request, change.key + " cannot be null."};
  const MaybeText value =
      operation == ConfigOperation::set ? change.value : changed_list(cluster, alteration, change);
  if (!value) return Refusal{Error::invalid_config, change.key + " is not a list."};
  alteration.set.push_back({change.key, *value});
  return std::nullopt;
}

std::optional<Refusal> identify(const ServedCluster& cluster, const AskedChanges& asked,
                                Alteration& alteration) {
  if (asked.type == topic_resource) {
    alteration.topic = cluster.roster.find({asked.name});
    if (!alteration.topic)
      return Refusal{Error::unknown_topic_or_partition,
                     "The topic '" + asked.name + "' does not exist."};
  } else if (asked.type != broker_resource) {
    return Refusal{Error::invalid_request, other_resource};
  } else if (!asked.name.empty()) {
    alteration.broker = BrokerId{plain_number<std::int32_t>(asked.name).value_or(-1)};
    if (!cluster.options.ports.contains(*alteration.broker))
      return Refusal{Error::invalid_request, "There is no broker " + asked.name + "."};
  }
  return std::nullopt;
}

// With `replaces`, whatever it does not set is removed.
std::optional<Refusal> translate(const ServedCluster& cluster, const AskedChanges& asked,
                                 bool replaces, Alteration& alteration) {
  if (auto refusal = identify(cluster, asked, alteration)) return refusal;
  std::set<Text> named;
  for (const IncrementalAlterConfigs::Change& change : asked.changes) {
    if (!named.insert(change.key).second)
      return Refusal{Error::invalid_request, change.key + " is given twice."};
    if (auto refusal = add_change(cluster, change, alteration)) return refusal;
  }
  for (const auto& [key, value] : replaces ? present_entries(cluster, alteration) : Config{}) {
    if (!named.contains(key)) alteration.deleted.push_back(key);
  }
  const Scope scope = alteration.topic ? Scope::topic : Scope::server;
  if (auto refusal = admit_entries(cluster, scope, alteration.set)) return refusal;
  Config after = present_entries(cluster, alteration);
  std::erase_if(after, [&](const auto& each) { return contains(alteration.deleted, each.key); });
  scenario::put_entries(after, alteration.set);
  return check_compaction_lags(after);
}

void alter_resources(auto& exchange, const std::vector<AskedChanges>& resources, bool replaces) {
  std::map<std::pair<std::int8_t, Text>, int> mentions;
  for (const AskedChanges& asked : resources) ++mentions[{asked.type, asked.name}];
  exchange.response.resources.reserve(resources.size());
  for (const AskedChanges& asked : resources) {
    auto& outcome = exchange.response.resources.emplace_back(
        IncrementalAlterConfigs::Outcome{.type = asked.type, .name = asked.name});
    Alteration alteration;
    if (mentions[{asked.type, asked.name}] > 1) {
      refuse(outcome, Error::invalid_request, "The request has this resource twice.");
    } else if (const auto refusal = translate(exchange.cluster, asked, replaces, alteration)) {
      refuse(outcome, refusal->error, refusal->message);
    } else {
      exchange.ask(
          IncrementalAlterConfigsRequest{{std::move(alteration)}, exchange.request.validates_only},
          [&](const IncrementalAlterConfigsResponse& reply) { take_refusal(outcome, reply); });
    }
  }
}

}  // namespace

std::optional<Refusal> admit_entries(const ServedCluster& cluster, Scope scope, Config& entries) {
  const Config as_written = entries;
  for (auto& [name, value] : entries) {
    if (const ConfigKey* key = modelled_key(scope, name))
      value = canonical_value(*key, value).value.value_or(value);
  }
  if (auto flaw = flaw_in(entries, scope, cluster.setting()))
    return Refusal{Error::invalid_config, *flaw};
  for (const ConfigEntry& entry : as_written) {
    if (auto why = why_too_loose(cluster.setting(), scope, entry))
      return Refusal{Error::invalid_config, *why};
  }
  return check_compaction_lags(entries);
}

void serve(Served<IncrementalAlterConfigs>& exchange) {
  alter_resources(exchange, exchange.request.resources, false);
}

void serve(Served<AlterConfigs>& exchange) {
  std::vector<AskedChanges> resources;
  for (const auto& [type, name, settings] : exchange.request.resources) {
    resources.push_back({type, name});
    for (const auto& [key, value] : settings)
      resources.back().changes.push_back({key, raw(ConfigOperation::set), value});
  }
  alter_resources(exchange, resources, true);
}

}  // namespace highwater::wire
