#include "scenario/json/document.hpp"

#include <utility>

#include "scenario/sites.hpp"

namespace highwater::scenario {
namespace {

ClusterEntry entry_of(const Scenario& scenario, SiteId site, const Document& document) {
  ClusterEntry entry{scenario.at(site)};
  if (entry.mode != default_mode(scenario.release_of(site))) entry.given_mode = entry.mode;
  // Said outright, so that to edit a finding's description does not change its run.
  if (entry.punctual ? !scenario.challenge : document.is_punctual_by_default())
    entry.given_punctual = entry.punctual;
  return entry;
}

TopicEntry entry_of(const Scenario& scenario, const Topic& topic) {
  TopicEntry entry{.name = topic.name, .config = topic.config, .size = topic.size};
  if (scenario.names_clusters() && !cluster_in(topic.name).empty()) {
    entry.cluster = cluster_in(topic.name);
    entry.name = bare_name(topic.name);
  }
  if (const auto* const spread = std::get_if<Spread>(&topic.layout)) {
    entry.partitions = spread->partitions;
    entry.replication_factor = spread->replication_factor;
  } else {
    entry.assignment = std::get<Assignment>(topic.layout);
  }
  return entry;
}

template <class Role>
ClientEntry<Role> client_entry_of(const Role& client) {
  ClientEntry<Role> entry{client};
  for (std::string& topic : entry.topics) {
    if (client.cluster == cluster_in(topic)) topic = std::string{bare_name(topic)};
  }
  return entry;
}

}  // namespace

const ClusterEntry& Document::cluster_named(std::string_view wanted) const {
  if (clusters.empty()) return cluster;
  const auto named = std::ranges::find(clusters, wanted, &Cluster::name);
  return named != clusters.end() ? *named : clusters.front();
}

Document document_of(const Scenario& scenario) {
  Document document{
      .name = scenario.name,
      .description = scenario.description,
      .kafka = scenario.kafka,
      .without = scenario.without,
      .with = scenario.with,
      .seed = scenario.seed,
      .duration = scenario.duration,
      .links = scenario.links,
      .mirrors = scenario.mirrors,
      .timeline = scenario.timeline,
      .expect = scenario.expect,
      .challenge = scenario.challenge,
      .real_clients = scenario.real_clients,
      .recording = scenario.recording,
  };
  if (scenario.names_clusters() || !scenario.more_clusters.empty()) {
    for (const SiteId site : scenario.sites())
      document.clusters.push_back({entry_of(scenario, site, document)});
  } else {
    document.cluster = entry_of(scenario, {}, document);
  }
  for (const Topic& topic : scenario.topics) document.topics.push_back(entry_of(scenario, topic));
  for (const Producer& each : scenario.producers)
    document.producers.push_back(client_entry_of(each));
  for (const Consumer& each : scenario.consumers) {
    if (each.output) {
      document.processors.push_back({client_entry_of(each)});
    } else {
      document.consumers.push_back(client_entry_of(each));
    }
  }
  return document;
}

}  // namespace highwater::scenario
