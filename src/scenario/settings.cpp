#include "scenario/settings.hpp"

#include "kafka/config/config_view.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/config/library_keys.hpp"
#include "kafka/config/library_settings.hpp"
#include "scenario/releases.hpp"

namespace highwater::scenario {

namespace {

template <class Settings>
Settings with_rules(const Scenario& scenario, const ClientBuild& build, Settings settings) {
  ClientBuild own = build;
  if (build == ClientBuild{} && oldest_release(scenario) != scenario.kafka)
    own.version = highwater::name_of(scenario.kafka);
  settings.client.rules = rules_for(own, rules_of(scenario));
  if (const auto sasl = scenario.cluster.sasl)
    settings.client.sasl_rounds = sasl == Sasl::plain ? 1 : 2;
  if (build.is_java())
    settings.client.versions = java_client_versions(build.release_on(scenario.kafka));
  return settings;
}

}  // namespace

Rules rules_of(const Scenario& scenario, SiteId site) {
  const Cluster& cluster = scenario.at(site);
  const Release release = oldest_release(scenario, site);
  const Rules rules = rules_of(scenario, release, cluster.mode);
  if (cluster.uses_zookeeper()) {
    const auto protocol =
        protocol_of(release, value_in(cluster.config, keys::inter_broker_protocol_version));
    return under_protocol(rules, release, protocol.value_or(release));
  }
  if (cluster.features == FeatureLevels{}) return rules;
  return under_features(rules, supported_features(release, rules, scenario.without),
                        first_features(scenario, site));
}

Rules rules_of(const Scenario& scenario, const Release& release, Mode mode) {
  Rules rules = highwater::rules_of(release, mode, scenario.without, scenario.with);
  for (const auto rule : scenario.experiment.flipped) {
    rules.*rule = !(rules.*rule);
    for (const FixInfo& fix : shipped_fixes()) rules.fixes.set(fix.value, rules.*fix.rule);
    rules.log.fixes = rules.fixes;
  }
  for (const auto rule : scenario.experiment.flipped_in_log) rules.log.*rule = !(rules.log.*rule);
  return rules;
}

ServerSettings settings_of(const Scenario& scenario, const Server& server) {
  const Release release = server.kafka.value_or(scenario.kafka);
  ServerSettings settings =
      server_settings({release, Scope::server, server.config, &scenario.cluster.config});
  const Rules rules = rules_of(scenario, release, scenario.cluster.mode);
  settings.coordinator.keeps_offsets_of_members = rules.keeps_offsets_of_members;
  settings.coordinator.expires_unsubscribed = rules.expires_unsubscribed;
  settings.coordinator.static_leader_skips = rules.static_leader_skips;
  settings.coordinator.defers_answers = rules.coordinator_defers_answers;
  settings.coordinator.fixes = rules.fixes;
  settings.topic_defaults.rules = log_rules_of(scenario, server);
  return settings;
}

LogRules log_rules_of(const Scenario& scenario, const Server& server) {
  const Release release = server.kafka.value_or(scenario.kafka);
  const ConfigView view{release, Scope::server, server.config, &scenario.cluster.config};
  const std::string_view protocol = view.written(keys::inter_broker_protocol_version).value_or("");
  LogRules rules = rules_of(scenario, release, scenario.cluster.mode).log;
  if (protocol_keeps_old_format(release, scenario.cluster.mode, protocol))
    rules.ignores_old_format = false;
  return rules;
}

std::optional<std::string_view> value_in(const Config& config, std::string_view key) {
  const auto entry = std::ranges::find(config, key, &ConfigEntry::key);
  return entry == config.end() ? std::nullopt : std::optional{trimmed(entry->value)};
}

std::optional<std::string_view> group_of(const Consumer& consumer) {
  return value_in(consumer.config, keys::group_id);
}

std::optional<std::string_view> transactional_id_of(const Client& client) {
  if (client.library != Library::java) return std::nullopt;
  return value_in(client.config, keys::transactional_id);
}

Client half_of(Client processor, Scope scope) {
  std::erase_if(processor.config, [scope](const ConfigEntry& entry) {
    const ScopeSet known = scopes_of(entry.key);
    return (known & only(scope)) == 0 &&
           (scope == Scope::producer || (known & only(Scope::producer)) != 0);
  });
  return processor;
}

Producer producer_of(const Consumer& processor) {
  Producer producer{half_of(processor, Scope::producer)};
  producer.topics = {processor.output.value()};
  producer.records_per_million_seconds = 0;
  producer.record_size = processor.record_size;
  return producer;
}

std::string_view client_id_of(const Client& client) {
  return value_in(client.config, keys::client_id).value_or(client.name);
}

Commit commit_of(const Consumer& consumer) {
  if (!group_of(consumer)) return Commit::never;
  if (consumer.output) return Commit::after_processing;
  // Its ReadMessage commits a record before it returns it.
  if (consumer.library == Library::kafka_go)
    return consumer.commit.value_or(Commit::before_processing);
  const std::string_view automatic =
      value_in(consumer.config, keys::enable_auto_commit).value_or("");
  return consumer.commit.value_or(equal_ignoring_case(automatic, "false") ? Commit::after_processing
                                                                          : Commit::automatic);
}

bool commits_in_background(const Consumer& consumer) {
  return consumer.library == Library::librdkafka && commit_of(consumer) == Commit::automatic &&
         !equal_ignoring_case(value_in(consumer.config, auto_offset_store).value_or(""), "false");
}

bool commits_early(const Consumer& consumer) {
  return commit_of(consumer) == Commit::before_processing || commits_in_background(consumer);
}

std::int64_t server_number(const Config& config, std::string_view name) {
  const ConfigKey& key = *modelled_key(Scope::server, name);
  const std::optional<std::string> value =
      canonical_value(key, value_in(config, name).value_or("")).value;
  return std::stoll(value.value_or(std::string(key.default_value)));
}

ProducerSettings settings_of(const Scenario& scenario, const Producer& producer) {
  ProducerSettings settings =
      with_rules(scenario, producer.build(),
                 producer_settings(producer.build(), scenario.kafka, producer.config));
  settings.client.has_wrong_password = producer.has_wrong_password;
  // What the client can do. Whether its cluster can, it finds out.
  if (transactional_id_of(producer))
    settings.client.rules.bumps_each_transaction =
        rules_for(producer.build(), rules_of(scenario, scenario.kafka, scenario.cluster.mode))
            .bumps_each_transaction;
  return settings;
}

ConsumerSettings settings_of(const Scenario& scenario, const Consumer& consumer) {
  ConsumerSettings settings = consumer_settings(consumer.build(), scenario.kafka, consumer.config);
  if (consumer.output && !value_in(consumer.config, keys::auto_offset_reset))
    settings.auto_offset_reset = OffsetReset::earliest;
  settings.group.auto_commit = commit_of(consumer) == Commit::automatic;
  settings.group.commits_in_background = commits_in_background(consumer);
  settings.client.has_wrong_password = consumer.has_wrong_password;
  return with_rules(scenario, consumer.build(), settings);
}

AdminSettings admin_settings_of(const Scenario& scenario) {
  const Config defaults;
  return with_rules(scenario, {}, admin_settings({scenario.kafka, Scope::admin, defaults}));
}

}  // namespace highwater::scenario
