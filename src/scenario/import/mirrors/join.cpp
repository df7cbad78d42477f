// Makes one scenario of several clusters that were each built as the only one.
#include <fmt/format.h>

#include <algorithm>

#include "scenario/import/mirrors/clusters.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"
#include "scenario/step_names.hpp"

namespace highwater::importer {
namespace {

// Between two regions of one continent.
constexpr Duration assumed_link_latency = 20ms;

scenario::Step step_of_cluster(const std::string& alias, scenario::Step step) {
  step.cluster = alias;
  for_each_name(step, Overloaded{[](scenario::Selector&, std::string_view) {},
                                 [&](scenario::TopicMention topic, std::string_view) {
                                   topic.name = scenario::qualified(alias, topic.name);
                                 }});
  return step;
}

void add_contents(const Draft& cluster, Draft& whole) {
  const std::string& alias = cluster.facts.alias;
  const auto add_clients = [&](const auto& own, auto& all) {
    for (const auto& each : own) {
      scenario::Client& client = all.emplace_back(each);
      client.cluster = alias;
      for (std::string& topic : client.topics) topic = scenario::qualified(alias, topic);
    }
  };
  scenario::Scenario& scenario = whole.scenario;
  add_clients(cluster.scenario.producers, scenario.producers);
  add_clients(cluster.scenario.consumers, scenario.consumers);
  for (const scenario::Topic& topic : cluster.scenario.topics)
    scenario.topics.emplace_back(topic).name = scenario::qualified(alias, topic.name);
  for (const scenario::Step& step : cluster.scenario.timeline)
    scenario.timeline.push_back(step_of_cluster(alias, step));
  for (const std::string& topic : cluster.listed)
    whole.listed.insert(scenario::qualified(alias, topic));
}

// A scenario switches a fix for all its clusters. Where they differ, none gains what it lacks.
void join_elr(std::span<const Draft> clusters, Draft& whole) {
  const auto has_elr = [](const Draft& each) {
    return rules_of(each.scenario).eligible_leader_replicas;
  };
  const auto could_share = [&](const Draft& each) {
    return has_elr(each) || each.scenario.cluster.uses_zookeeper();
  };
  scenario::Scenario& scenario = whole.scenario;
  for (const Draft& each : clusters) {
    if (!each.scenario.without.empty()) scenario.without = each.scenario.without;
    if (!each.scenario.with.empty() && std::ranges::all_of(clusters, could_share))
      scenario.with = each.scenario.with;
  }
  for (const Draft& each : clusters) {
    if (has_elr(each) &&
        !rules_of(scenario, *scenario.site_named(each.facts.alias)).eligible_leader_replicas)
      whole.remarks.warn({},
                         fmt::format("{} is simulated without its eligible leader replicas, since "
                                     "another cluster lacks them; import it by itself to see them",
                                     each.facts.alias));
  }
}

void add_links(Draft& whole) {
  std::vector<scenario::Link>& links = whole.scenario.links;
  for (const scenario::Mirror& mirror : whole.scenario.mirrors) {
    const auto joins_them = [&](const scenario::Link& link) {
      return contains(link.between, mirror.from) && contains(link.between, mirror.to);
    };
    if (std::ranges::none_of(links, joins_them))
      links.push_back({{.latency = assumed_link_latency}, {mirror.from, mirror.to}});
  }
  whole.remarks.assumed(fmt::format(
      "the clusters are {}ms apart, with bandwidth to spare; --set /links/0/latency=40ms and "
      "--set /links/0/bandwidth=10MB/s change that",
      assumed_link_latency / 1ms));
}

}  // namespace

void join_clusters(std::span<const Draft> clusters, Draft& whole) {
  scenario::Scenario& scenario = whole.scenario;
  scenario.kafka = clusters.front().scenario.kafka;
  for (const Draft& each : clusters) {
    scenario::Cluster& cluster =
        scenario.names_clusters() ? scenario.more_clusters.emplace_back() : scenario.cluster;
    cluster = each.scenario.cluster;
    cluster.name = each.facts.alias;
    if (each.scenario.kafka != scenario.kafka) cluster.kafka = each.scenario.kafka;
    add_contents(each, whole);
  }
  std::ranges::stable_sort(scenario.timeline, {}, &scenario::Step::at);
  join_elr(clusters, whole);
  add_links(whole);
}

}  // namespace highwater::importer
