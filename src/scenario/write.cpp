#include "scenario/write.hpp"

#include <algorithm>
#include <utility>

#include "protocol/config_view.hpp"
#include "scenario/form_writer.hpp"

namespace highwater::scenario {
namespace {

bool sets_key(const Config& config, std::string_view key) {
  return std::ranges::find(config, key, &ConfigEntry::key) != config.end();
}

void fill_in_config(const Release& release, Scope scope, Config& config) {
  const Config given = config;
  const ConfigView view(release, scope, given);
  for (const ConfigKey& key : modelled_keys(release)) {
    if (!key.applies_to(scope) || sets_key(given, key.name) || key.default_value.empty()) continue;
    config.push_back({std::string(key.name), effective_value(view, key.name)});
  }
}

// What a topic inherits. A key on which the servers disagree has no one value, and is left out.
Config topic_defaults(const Scenario& scenario) {
  const Cluster& cluster = scenario.cluster;
  Config defaults;
  for (const ConfigKey& key : modelled_keys(scenario.kafka)) {
    if (!key.applies_to(Scope::topic)) continue;
    std::string value = inherited_value({scenario.kafka, Scope::server, cluster.config}, key.name);
    const auto agrees = [&](const Server& server) {
      const ConfigView view(scenario.kafka, Scope::server, server.config, &cluster.config);
      return inherited_value(view, key.name) == value;
    };
    if (std::ranges::all_of(cluster.brokers, agrees) &&
        std::ranges::all_of(cluster.controllers, agrees)) {
      defaults.push_back({std::string(key.name), std::move(value)});
    }
  }
  return defaults;
}

void fill_in_client(const Scenario& scenario, Scope scope, Client& client) {
  fill_in_config(scenario.kafka, scope, client.config);
  if (!client.bootstrap.empty()) return;
  for (const Server& broker : scenario.cluster.brokers) client.bootstrap.push_back(broker.id);
}

Scenario resolved(Scenario scenario) {
  const Config inherited = topic_defaults(scenario);
  for (Topic& topic : scenario.topics) {
    for (const ConfigEntry& entry : inherited) {
      if (!sets_key(topic.config, entry.key)) topic.config.push_back(entry);
    }
  }
  fill_in_config(scenario.kafka, Scope::server, scenario.cluster.config);
  scenario.cluster.active_controller = scenario.cluster.first_active_controller();
  for (Producer& producer : scenario.producers) fill_in_client(scenario, Scope::producer, producer);
  for (Consumer& consumer : scenario.consumers) fill_in_client(scenario, Scope::consumer, consumer);
  return scenario;
}

}  // namespace

std::string write(const Scenario& scenario) {
  return to_page(FormWriter(FormWriter::Defaults::left_out).write_members(document_of(scenario)));
}

std::string write_resolved(const Scenario& scenario) {
  const FormWriter writer(FormWriter::Defaults::filled_in);
  return to_page(writer.write_members(document_of(resolved(scenario))));
}

}  // namespace highwater::scenario
