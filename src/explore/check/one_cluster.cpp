#include "explore/check/one_cluster.hpp"

#include <algorithm>
#include <map>

#include "explore/fuzz/representative.hpp"
#include "explore/fuzz/stand_ins.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/config_edits.hpp"
#include "scenario/inventory.hpp"
#include "scenario/load/edit.hpp"
#include "scenario/sites.hpp"
#include "scenario/step_names.hpp"

namespace highwater::check {
namespace {

using scenario::Scenario;

bool has_client(const Scenario& alone, const std::string& name) {
  return std::ranges::count(alone.producers, name, &scenario::Client::name) > 0 ||
         std::ranges::count(alone.consumers, name, &scenario::Client::name) > 0;
}

void drop_foreign_steps(Scenario& alone) {
  for (std::size_t index = alone.timeline.size(); index-- > 0;) {
    scenario::Step& step = alone.timeline[index];
    bool awaits_stranger = false;
    const auto note = [&](const scenario::Selector& selector, std::string_view) {
      awaits_stranger |=
          selector.kind == scenario::Selector::Kind::client && !has_client(alone, selector.name);
    };
    if (step.when)
      for_each_name(*step.when, Overloaded{note, [](scenario::TopicMention, std::string_view) {}});
    if (awaits_stranger) step.when.reset();
    const auto* produce = std::get_if<scenario::Produce>(&step.action);
    if (std::holds_alternative<scenario::Describe>(step.action) ||
        (produce != nullptr && !has_client(alone, produce->producer)))
      erase_step(alone, index);
  }
}

void add_mirror_as_producer(const scenario::Mirror& mirror, const scenario::Flow& flow,
                            Scenario& alone) {
  scenario::Producer producer;
  producer.name = mirror.name;
  producer.config = mirror_client_config(Scope::producer, mirror.config);
  if (flow.settings.is_exactly_once)
    scenario::put_entries(producer.config,
                          {{keys::transactional_id, flow.transactional_ids().front()}});
  if (flow.kafka != alone.kafka) producer.version = name_of(flow.kafka);
  for (const scenario::Flow::Copy& copy : flow.copies) {
    const std::string_view name = scenario::bare_name(copy.remote);
    if (std::ranges::count(alone.topics, name, &scenario::Topic::name) > 0)
      producer.topics.emplace_back(name);
  }
  if (!producer.topics.empty()) alone.producers.push_back(std::move(producer));
}

std::vector<scenario::Link> links_within(const Scenario& whole, std::string_view cluster) {
  std::vector<scenario::Link> links;
  for (scenario::Link link : whole.links) {
    const auto is_here = [&](const std::string& end) {
      return scenario::cluster_in(end) == cluster;
    };
    if (!std::ranges::all_of(link.between, is_here)) continue;
    for (std::string& end : link.between) end = std::string{scenario::bare_name(end)};
    links.push_back(std::move(link));
  }
  return links;
}

// A rack that had only other topics' clients is gone from a representative.
void keep_links(const Scenario& alone, Scenario& small) {
  const auto is_there = [&](const std::string& rack) {
    const auto holds = [&](const auto& nodes) {
      return std::ranges::any_of(nodes, [&](const auto& node) { return node.rack == rack; });
    };
    return holds(small.cluster.brokers) || holds(small.cluster.dedicated()) ||
           holds(small.producers) || holds(small.consumers);
  };
  small.links = alone.links;
  std::erase_if(small.links, [&](const scenario::Link& link) {
    return !std::ranges::all_of(link.between, is_there);
  });
}

using RackSet = std::multiset<std::optional<std::string>>;

// Empty for a partition that comes later.
RackSet racks_holding(const Scenario& alone, const scenario::PartitionName& partition) {
  const auto topic = std::ranges::find(alone.topics, partition.topic, &scenario::Topic::name);
  if (topic == alone.topics.end() || partition.index >= topic->partition_count()) return {};
  RackSet racks;
  for (const BrokerId broker :
       std::get<Assignment>(topic->layout)[static_cast<std::size_t>(partition.index)])
    racks.insert(std::ranges::find(alone.cluster.brokers, broker, &scenario::Server::id)->rack);
  return racks;
}

// A class knows only how many replicas share a rack. Over long links, it matters which.
std::vector<explore::PartitionClass> split_by_racks(const Scenario& alone,
                                                    explore::PartitionClass whole) {
  if (alone.links.empty() || whole.from > Duration{}) return {std::move(whole)};
  std::map<RackSet, std::size_t> places;
  std::vector<explore::PartitionClass> parts;
  for (const scenario::PartitionName& partition : whole.partitions) {
    const RackSet racks = racks_holding(alone, partition);
    const auto [place, is_new] = places.try_emplace(racks, parts.size());
    if (is_new)
      parts.push_back({.example = partition,
                       .representative = racks.empty()
                                             ? whole.representative
                                             : explore::representative_of(alone, partition)});
    explore::PartitionClass& part = parts[place->second];
    if (!contains(part.topics, partition.topic)) part.topics.push_back(partition.topic);
    part.partitions.push_back(partition);
  }
  return parts;
}

void name_cluster_in(ByHazard<Harm>& harms, const std::string& cluster) {
  for (Harm& harm : harms.values) {
    harm.cluster = cluster;
    if (!harm.topic.empty()) harm.topic = scenario::qualified(cluster, harm.topic);
  }
}

std::set<Hazard> untried_on(const scenario::Cluster& cluster, const Matrix& own) {
  std::set<Hazard> untried{Hazard::cluster_outage};
  const auto has_rack = [](const scenario::Server& server) { return server.rack.has_value(); };
  if (std::ranges::none_of(cluster.brokers, has_rack) &&
      std::ranges::none_of(cluster.dedicated(), has_rack))
    untried.insert({Hazard::rack_outage, Hazard::rack_isolated});
  // Its quorum is tried with its topics.
  if (own.topics.empty() && !cluster.name.empty()) {
    for (const HazardInfo& hazard : all_hazards) untried.insert(hazard.value);
  }
  return untried;
}

}  // namespace

Scenario cluster_alone(const Scenario& whole, SiteId site) {
  if (!whole.names_clusters()) return whole;
  const std::string& cluster = whole.at(site).name;
  const scenario::Inventory inventory{whole};
  Scenario alone = site_alone(whole, site).scenario;
  alone.links = links_within(whole, cluster);
  drop_foreign_steps(alone);
  std::erase_if(alone.topics, [&](const scenario::Topic& topic) {
    return inventory.is_bookkeeping(scenario::qualified(cluster, topic.name)) &&
           !has_producer(alone, topic.name);
  });
  for (const scenario::Flow& flow : inventory.flows) {
    if (flow.target == site) add_mirror_as_producer(whole.mirrors[flow.mirror], flow, alone);
  }
  return alone;
}

std::vector<Examined> classes_in(const Scenario& alone) {
  std::vector<Examined> classes;
  for (explore::PartitionClass& whole : explore::classes_of(alone)) {
    for (explore::PartitionClass& part : split_by_racks(alone, std::move(whole))) {
      keep_links(alone, part.representative);
      classes.push_back({std::move(part)});
    }
  }
  return classes;
}

void add_rows(Matrix own, const scenario::Cluster& cluster, Matrix& whole) {
  const std::set<Hazard> untried = untried_on(cluster, own);
  for (const auto rows : {&Matrix::topics, &Matrix::groups, &Matrix::quorums}) {
    for (Row& row : own.*rows) {
      row.name = scenario::qualified(cluster.name, row.name);
      row.untried = untried;
      name_cluster_in(row.harms, cluster.name);
      (whole.*rows).push_back(std::move(row));
    }
  }
}

Cause on_cluster(Cause cause, const Scenario& whole, SiteId site) {
  const std::string& cluster = whole.at(site).name;
  cause.site = site;
  for (scenario::PartitionName& partition : cause.partitions)
    partition.topic = scenario::qualified(cluster, partition.topic);
  name_cluster_in(cause.harms, cluster);
  return cause;
}

bool has_producer(const Scenario& scenario, const std::string& topic) {
  return std::ranges::any_of(explore::writers_in(scenario), [&](const scenario::Producer& each) {
    return contains(each.topics, topic);
  });
}

}  // namespace highwater::check
