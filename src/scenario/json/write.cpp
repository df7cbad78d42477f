#include "scenario/json/write.hpp"

#include <algorithm>
#include <utility>

#include "kafka/config/config_view.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/config/library_settings.hpp"
#include "kafka/config/library_spelling.hpp"
#include "scenario/json/form_writer.hpp"
#include "scenario/json/stages.hpp"
#include "scenario/settings.hpp"

namespace highwater::scenario {
namespace {

bool sets_key(const Config& config, std::string_view key) {
  return std::ranges::find(config, key, &ConfigEntry::key) != config.end();
}

void fill_in_config(const Release& release, Mode mode, Scope scope, Config& config) {
  const Config given = config;
  const ConfigView view(release, scope, given);
  for (const ConfigKey& key : modelled_keys()) {
    if (!key.applies_to(scope) || sets_key(given, key.name) ||
        !has_effect(release, mode, scope, key.name))
      continue;
    std::string value = effective_value(view, key.name);
    if (!value.empty()) config.push_back({std::string(key.name), std::move(value)});
  }
}

void fill_in_config(const Scenario& scenario, Scope scope, Client& client) {
  if (client.library == Library::java) {
    fill_in_config(client.build().release_on(scenario.kafka), scenario.cluster.mode, scope,
                   client.config);
    return;
  }
  for (ConfigEntry& entry : library_defaults(client.build(), scope, client.config)) {
    if (settable_key(client.library, scope, entry.key) != nullptr)
      client.config.push_back(std::move(entry));
  }
}

// What a topic inherits. A key on which the servers disagree has no one value, and is left out.
Config topic_defaults(const Scenario& scenario) {
  const Cluster& cluster = scenario.cluster;
  Config defaults;
  for (const ConfigKey& key : modelled_keys()) {
    if (key.synonyms.empty()) continue;
    std::string value = inherited_value({scenario.kafka, Scope::server, cluster.config}, key.name);
    if (value.empty()) continue;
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

Scenario resolved(Scenario scenario) {
  scenario.cluster.active_controller = scenario.cluster.first_active_controller();
  const auto fill_in_bootstrap = [&](Client& client) {
    if (!client.bootstrap.empty()) return;
    for (const Server& broker : scenario.cluster.brokers) client.bootstrap.push_back(broker.id);
  };
  std::ranges::for_each(scenario.producers, fill_in_bootstrap);
  std::ranges::for_each(scenario.consumers, fill_in_bootstrap);
  return scenario;
}

}  // namespace

Scenario with_config_defaults(Scenario scenario) {
  const Config inherited = topic_defaults(scenario);
  for (Topic& topic : scenario.topics) {
    for (const ConfigEntry& entry : inherited) {
      if (!sets_key(topic.config, entry.key)) topic.config.push_back(entry);
    }
  }
  fill_in_config(scenario.kafka, scenario.cluster.mode, Scope::server, scenario.cluster.config);
  for (Producer& each : scenario.producers) fill_in_config(scenario, Scope::producer, each);
  for (Consumer& each : scenario.consumers) {
    if (group_of(each) && each.library != Library::kafka_go &&
        !sets_key(each.config, keys::enable_auto_commit)) {
      const bool automatic = commit_of(each) == Commit::automatic;
      each.config.push_back({keys::enable_auto_commit, automatic ? "true" : "false"});
    }
    fill_in_config(scenario, Scope::consumer, each);
  }
  return scenario;
}

std::string write(const Scenario& scenario) {
  return to_page(FormWriter(FormWriter::Defaults::left_out)
                     .write_members(in_own_words(document_of(scenario))));
}

std::string write(const Step& step) {
  return to_line(FormWriter(FormWriter::Defaults::left_out).write_member(kind::Step{}, step));
}

std::string write_for_review(const Scenario& scenario) {
  const FormWriter writer(FormWriter::Defaults::left_out);
  const Document document = in_own_words(document_of(scenario));
  Json json = writer.write_members(document, "kafka");
  Json cluster = writer.write_members(document.cluster, "brokers");
  Json& brokers = cluster.set("brokers", Json::array());
  for (const Server& broker : scenario.cluster.brokers)
    brokers.items.push_back(writer.write_members(broker, "id"));
  cluster.key = "cluster";
  json.erase("cluster");
  json.items.insert(std::ranges::find(json.items, "topics", &Json::key), std::move(cluster));
  for (std::size_t index = 0; index < document.producers.size(); ++index)
    json.find("producers")->items[index] = writer.write_members(document.producers[index], "rate");
  return to_page(json);
}

std::string write_resolved(const Scenario& scenario) {
  const FormWriter writer(FormWriter::Defaults::filled_in);
  Document document = in_own_words(document_of(resolved(scenario)));
  document.cluster.given_mode = scenario.cluster.mode;
  document.cluster.given_punctual = scenario.cluster.punctual;
  Json json = writer.write_members(document);
  Json& cluster = *json.find("cluster");
  if (scenario.cluster.uses_zookeeper()) {
    cluster.erase("controllers");
  } else {
    cluster.erase("zookeepers");
    cluster.erase("zookeeper_tick");
  }
  return to_page(json);
}

}  // namespace highwater::scenario
