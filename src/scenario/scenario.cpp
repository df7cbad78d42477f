#include "scenario/scenario.hpp"

#include <algorithm>

#include "sim/assert.hpp"

namespace highwater::scenario {

namespace {

std::vector<BrokerId> sorted_ids(const std::vector<Server>& servers) {
  std::vector<BrokerId> ids;
  ids.reserve(servers.size());
  for (const Server& server : servers) ids.push_back(server.id);
  std::ranges::sort(ids);
  return ids;
}

}  // namespace

std::vector<Server> numbered_servers(std::int32_t count) {
  std::vector<Server> servers;
  for (std::int32_t id = 1; id <= count; ++id) servers.push_back({.id = BrokerId{id}});
  return servers;
}

std::vector<BrokerId> Cluster::voters() const {
  std::vector<BrokerId> ids = sorted_ids(combined() ? brokers : dedicated());
  if (combined() && ids.size() > 5) ids.resize(3);
  return ids;
}

std::vector<BrokerId> Cluster::controller_ids() const {
  return uses_zookeeper() ? sorted_ids(brokers) : voters();
}

BrokerId Cluster::first_active_controller() const {
  if (active_controller) return *active_controller;
  const std::vector<BrokerId> ids = controller_ids();
  HW_ASSERT(!ids.empty());
  return ids.back();
}

std::int32_t Topic::partition_count() const {
  if (const auto* const spread = std::get_if<Spread>(&layout)) return spread->partitions;
  return static_cast<std::int32_t>(std::get<Assignment>(layout).size());
}

std::vector<SiteId> Scenario::sites() const {
  std::vector<SiteId> all;
  for (SiteId site{}; raw(site) <= more_clusters.size(); site = next(site)) all.push_back(site);
  return all;
}

std::optional<SiteId> Scenario::site_named(std::string_view cluster_name) const {
  for (SiteId site{}; raw(site) <= more_clusters.size(); site = next(site)) {
    if (at(site).name == cluster_name) return site;
  }
  return std::nullopt;
}

}  // namespace highwater::scenario
