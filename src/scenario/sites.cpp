#include "scenario/sites.hpp"

#include "scenario/step_names.hpp"

namespace highwater::scenario {
namespace {

// Takes the cluster off the names of one part of a step.
class Localiser {
 public:
  Localiser(std::string_view cluster, bool& is_foreign)
      : cluster_(cluster), is_foreign_(&is_foreign) {}

  void operator()(Selector& selector, std::string_view /*field*/) const {
    const std::string_view own = cluster_in(selector);
    if (own.empty()) return;
    if (own != cluster_ || selector.kind == Selector::Kind::site) {
      selector = {};
      return;
    }
    selector.cluster.clear();
    selector.name = std::string{bare_name(selector.name)};
    selector.partition.topic = std::string{bare_name(selector.partition.topic)};
  }
  void operator()(TopicMention topic, std::string_view /*field*/) const {
    *is_foreign_ |= cluster_in(topic.name) != cluster_;
    topic.name = std::string{bare_name(topic.name)};
  }

 private:
  std::string_view cluster_;
  bool* is_foreign_;
};

Step step_on(std::string_view cluster, Step step) {
  bool is_foreign = false;
  if (step.when) for_each_name(*step.when, Localiser{cluster, is_foreign});
  if (std::exchange(is_foreign, false)) step.when.reset();
  for_each_name(step.action, Localiser{cluster, is_foreign});
  if (is_foreign || step.cluster.value_or(std::string{cluster}) != cluster ||
      std::holds_alternative<FailOver>(step.action))
    step.action = Describe{};
  step.cluster.reset();
  return step;
}

// A fix for one mode is for the clusters that run in it.
bool is_for_other_clusters(const Scenario& scenario, SiteId site, Fix fix) {
  const std::optional<Mode> mode = info_of(fix).only_in;
  return mode && mode != scenario.at(site).mode &&
         std::ranges::any_of(scenario.sites(),
                             [&](SiteId other) { return scenario.at(other).mode == mode; });
}

template <class Item, class IsOwn>
std::vector<Item> own_items(const std::vector<Item>& items, std::vector<std::size_t>& sources,
                            IsOwn is_own) {
  std::vector<Item> own;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (!is_own(items[index])) continue;
    own.push_back(items[index]);
    sources.push_back(index);
  }
  return own;
}

}  // namespace

std::string qualified(std::string_view cluster, std::string_view name) {
  return cluster.empty() ? std::string{name} : std::string{cluster} + '/' + std::string{name};
}

std::string_view cluster_in(std::string_view name) {
  const std::size_t slash = name.find('/');
  return slash == std::string_view::npos ? std::string_view{} : name.substr(0, slash);
}

std::string_view bare_name(std::string_view name) {
  return name.substr(name.find('/') + 1);
}

std::string_view cluster_in(const Selector& selector) {
  using enum Selector::Kind;
  if (selector.kind == rack || selector.kind == coordinator) return cluster_in(selector.name);
  if (selector.kind == leader || selector.kind == followers)
    return cluster_in(selector.partition.topic);
  return selector.cluster;
}

bool partition_matches(std::string_view pattern, std::string_view partition) {
  return glob_matches(pattern, cluster_in(pattern).empty() ? bare_name(partition) : partition);
}

SiteId site_of(const Scenario& scenario, std::string_view name) {
  return scenario.site_named(cluster_in(name)).value_or(SiteId{});
}

SiteId site_of(const Scenario& scenario, const Client& client) {
  return client.cluster ? scenario.site_named(*client.cluster).value_or(SiteId{}) : SiteId{};
}

SiteId site_of(const Scenario& scenario, const Step& step) {
  if (!scenario.names_clusters()) return {};
  SiteId site = scenario.site_named(step.cluster.value_or("")).value_or(SiteId{});
  Action action = step.action;
  for_each_name(action, Overloaded{[](Selector&, std::string_view) {},
                                   [&](TopicMention topic, std::string_view) {
                                     site = site_of(scenario, topic.name);
                                   }});
  return site;
}

Scenario servers_of(const Scenario& scenario, SiteId site) {
  Scenario servers{.kafka = scenario.release_of(site),
                   .without = scenario.without,
                   .with = scenario.with,
                   .seed = scenario.seed,
                   .duration = scenario.duration,
                   .cluster = scenario.at(site),
                   .experiment = scenario.experiment};
  servers.cluster.name.clear();
  servers.cluster.kafka.reset();
  return servers;
}

SiteAlone site_alone(const Scenario& scenario, SiteId site) {
  const std::string& cluster = scenario.at(site).name;
  SiteAlone alone{servers_of(scenario, site)};
  Scenario& own = alone.scenario;
  own.name = scenario.name;
  const auto applies = [&](Fix fix) { return !is_for_other_clusters(scenario, site, fix); };
  own.with = own_items(scenario.with, alone.sources["with"], applies);
  own.without = own_items(scenario.without, alone.sources["without"], applies);
  own.topics = own_items(scenario.topics, alone.sources["topics"],
                         [&](const Topic& topic) { return cluster_in(topic.name) == cluster; });
  for (Topic& topic : own.topics) topic.name = std::string{bare_name(topic.name)};

  const auto begins_here = [&](const Client& client) { return client.cluster == cluster; };
  own.producers = own_items(scenario.producers, alone.sources["producers"], begins_here);
  own.consumers = own_items(scenario.consumers, alone.sources["consumers"], begins_here);
  const auto localise = [](Client& client) {
    client.cluster.reset();
    for (std::string& topic : client.topics) topic = std::string{bare_name(topic)};
  };
  std::ranges::for_each(own.producers, localise);
  std::ranges::for_each(own.consumers, localise);
  for (const Step& step : scenario.timeline) own.timeline.push_back(step_on(cluster, step));
  return alone;
}

}  // namespace highwater::scenario
