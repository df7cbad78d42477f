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
#include "scenario/sites.hpp"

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
  for (const SiteId site : scenario.sites()) {
    Cluster& cluster = scenario.at(site);
    cluster.active_controller = cluster.first_active_controller();
    if (scenario.names_clusters()) cluster.kafka = scenario.release_of(site);
  }
  const auto fill_in_bootstrap = [&](Client& client) {
    if (!client.bootstrap.empty()) return;
    for (const Server& broker : scenario.at(site_of(scenario, client)).brokers)
      client.bootstrap.push_back(broker.id);
  };
  std::ranges::for_each(scenario.producers, fill_in_bootstrap);
  std::ranges::for_each(scenario.consumers, fill_in_bootstrap);
  for (Mirror& mirror : scenario.mirrors) {
    if (!mirror.beside) mirror.beside = mirror.to;
    if (!mirror.kafka) mirror.kafka = scenario.release_of(*scenario.site_named(mirror.to));
  }
  return scenario;
}

void fill_in_consumer(const Scenario& servers, Consumer& consumer) {
  if (group_of(consumer) && consumer.library != Library::kafka_go &&
      !sets_key(consumer.config, keys::enable_auto_commit)) {
    const bool automatic = commit_of(consumer) == Commit::automatic;
    consumer.config.push_back({keys::enable_auto_commit, automatic ? "true" : "false"});
  }
  if (consumer.output && !sets_key(consumer.config, keys::auto_offset_reset))
    consumer.config.push_back({keys::auto_offset_reset, "earliest"});
  fill_in_config(servers, Scope::consumer, consumer);
  if (consumer.output) fill_in_config(servers, Scope::producer, consumer);
}

void fill_in_site(Scenario& scenario, SiteId site) {
  const Scenario servers = servers_of(scenario, site);
  const Config inherited = topic_defaults(servers);
  for (Topic& topic : scenario.topics) {
    if (site_of(scenario, topic.name) != site) continue;
    for (const ConfigEntry& entry : inherited) {
      if (!sets_key(topic.config, entry.key)) topic.config.push_back(entry);
    }
  }
  fill_in_config(servers.kafka, servers.cluster.mode, Scope::server, scenario.at(site).config);
  for (Producer& each : scenario.producers) {
    if (site_of(scenario, each) == site) fill_in_config(servers, Scope::producer, each);
    if (transactional_id_of(each) && !each.transaction) each.transaction.emplace();
  }
  for (Consumer& each : scenario.consumers) {
    if (site_of(scenario, each) == site) fill_in_consumer(servers, each);
  }
}

void say_outright(ClusterEntry& cluster) {
  cluster.given_mode = cluster.mode;
  cluster.given_punctual = cluster.punctual;
}

void erase_other_mode(const Cluster& cluster, Json& json) {
  if (cluster.uses_zookeeper()) {
    json.erase("controllers");
    json.erase("features");
  } else {
    json.erase("zookeepers");
    json.erase("zookeeper_tick");
  }
}

}  // namespace

Scenario with_config_defaults(Scenario scenario) {
  for (const SiteId site : scenario.sites()) fill_in_site(scenario, site);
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
  if (!scenario.names_clusters()) {
    Json cluster = writer.write_members(document.cluster, "brokers");
    Json& brokers = cluster.set("brokers", Json::array());
    for (const Server& broker : scenario.cluster.brokers)
      brokers.items.push_back(writer.write_members(broker, "id"));
    cluster.key = "cluster";
    json.erase("cluster");
    json.items.insert(std::ranges::find(json.items, "topics", &Json::key), std::move(cluster));
  }
  for (std::size_t index = 0; index < document.producers.size(); ++index)
    json.find("producers")->items[index] = writer.write_members(document.producers[index], "rate");
  return to_page(json);
}

std::string write_resolved(const Scenario& scenario) {
  const FormWriter writer(FormWriter::Defaults::filled_in);
  Document document = in_own_words(document_of(resolved(scenario)));
  say_outright(document.cluster);
  std::ranges::for_each(document.clusters, say_outright);
  Json json = writer.write_members(document);
  erase_other_mode(document.cluster, *json.find("cluster"));
  for (std::size_t index = 0; index < document.clusters.size(); ++index)
    erase_other_mode(document.clusters[index], json.find("clusters")->items[index]);
  json.erase(scenario.names_clusters() ? "cluster" : "clusters");
  if (scenario.links.empty()) json.erase("links");
  if (scenario.mirrors.empty()) json.erase("mirrors");
  if (scenario.real_clients.empty()) json.erase("real_clients");
  if (document.processors.empty()) json.erase("processors");
  return to_page(json);
}

}  // namespace highwater::scenario
