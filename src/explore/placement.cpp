#include "explore/placement.hpp"

#include <algorithm>
#include <set>

#include "scenario/sites.hpp"

namespace highwater::explore {
namespace {

// Under KRaft, brokers and controllers may not share an id.
BrokerId next_id_in(const std::vector<scenario::Server>& servers,
                    const scenario::Cluster& cluster) {
  const auto is_taken = [&](BrokerId id) {
    return !cluster.uses_zookeeper() &&
           (std::ranges::count(cluster.brokers, id, &scenario::Server::id) > 0 ||
            std::ranges::count(cluster.controllers, id, &scenario::Server::id) > 0);
  };
  BrokerId id = next(std::ranges::max(servers, {}, &scenario::Server::id).id);
  while (is_taken(id)) id = next(id);
  return id;
}

void add_broker_to(scenario::Cluster& cluster) {
  std::vector<scenario::Server>& brokers = cluster.brokers;
  brokers.push_back({next_id_in(brokers, cluster), brokers.back().rack, brokers.back().config});
}

}  // namespace

Placer::Placer(scenario::Scenario& scenario, SiteId site) : cluster_(&scenario.at(site)) {
  for (const scenario::Topic& topic : scenario.topics) {
    if (scenario::site_of(scenario, topic.name) != site) continue;
    for (const BrokerList& replicas : std::get<scenario::Assignment>(topic.layout)) {
      for (const BrokerId broker : replicas) ++loads_[broker];
    }
  }
}

const std::optional<std::string>& Placer::rack_of(BrokerId broker) const {
  return std::ranges::find(cluster_->brokers, broker, &scenario::Server::id)->rack;
}

std::optional<BrokerId> Placer::take_spare(const BrokerList& replicas, bool needs_own_rack) {
  std::optional<std::tuple<bool, std::int64_t, BrokerId>> best;
  for (const scenario::Server& broker : cluster_->brokers) {
    const bool shares_rack = !broker.rack || std::ranges::any_of(replicas, [&](BrokerId each) {
      return rack_of(each) == broker.rack;
    });
    if (contains(replicas, broker.id) || (shares_rack && needs_own_rack)) continue;
    const std::tuple rank{shares_rack, loads_[broker.id], broker.id};
    if (!best || rank < best) best = rank;
  }
  if (!best) return std::nullopt;
  ++loads_[std::get<BrokerId>(*best)];
  return std::get<BrokerId>(*best);
}

void Placer::grow(BrokerList& replicas, std::size_t count) {
  while (replicas.size() < count) {
    if (cluster_->brokers.size() == replicas.size()) add_broker_to(*cluster_);
    replicas.push_back(take_spare(replicas, false).value());
  }
}

bool Placer::spread(BrokerList& replicas) {
  std::set<std::optional<std::string>> racks;
  for (BrokerId& replica : replicas) {
    if (racks.insert(rack_of(replica)).second) continue;
    const std::optional<BrokerId> spare = take_spare(replicas, true);
    if (!spare) return false;
    --loads_[std::exchange(replica, *spare)];
    racks.insert(rack_of(replica));
  }
  return true;
}

void add_voters(scenario::Cluster& cluster) {
  while (cluster.combined() && cluster.brokers.size() < 3) add_broker_to(cluster);
  std::vector<scenario::Server>& voters = cluster.dedicated();
  while (!voters.empty() && voters.size() < 3)
    voters.push_back({.id = next_id_in(voters, cluster), .config = voters.front().config});
}

void spread_voters(scenario::Cluster& cluster) {
  std::map<std::string, std::int64_t> counts;
  for (const scenario::Server& broker : cluster.brokers) {
    if (broker.rack)
      counts[*broker.rack] =
          std::ranges::count(cluster.dedicated(), broker.rack, &scenario::Server::rack);
  }
  for (scenario::Server& voter : cluster.dedicated()) {
    if (!voter.rack || !counts.contains(*voter.rack)) continue;
    auto& [emptiest, fewest] =
        *std::ranges::min_element(counts, {}, [](const auto& each) { return each.second; });
    if (counts[*voter.rack] - fewest < 2) continue;
    --counts[*std::exchange(voter.rack, emptiest)];
    ++fewest;
  }
}

}  // namespace highwater::explore
