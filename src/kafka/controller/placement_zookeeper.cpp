// Where a new topic's replicas go in ZooKeeper mode: AdminUtils.assignReplicasToBrokers.
#include "kafka/controller/placement.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "sim/assert.hpp"

namespace highwater::controller {
namespace {

// getRackAlternatedBrokerList: the first broker of each rack, then the second of each, and so on.
std::vector<BrokerRegistration> alternating_racks(std::vector<BrokerRegistration> brokers) {
  std::map<BrokerId, std::size_t> turn;
  std::map<std::optional<RackId>, std::size_t> dealt;
  for (const BrokerRegistration& broker : brokers) turn[broker.id] = dealt[broker.rack]++;
  std::ranges::sort(brokers, {}, [&](const BrokerRegistration& each) {
    return std::pair{turn.at(each.id), each.rack};
  });
  return brokers;
}

// Followers come from the brokers after the leader, passing over racks that have a replica until
// all have one.
BrokerList replicas_from(std::span<const BrokerRegistration> brokers, std::size_t leader,
                         std::size_t shift, std::size_t racks, std::int32_t count) {
  BrokerList replicas{brokers[leader].id};
  std::set<std::optional<RackId>> used{brokers[leader].rack};
  for (; std::ssize(replicas) < count; ++shift) {
    const BrokerRegistration& broker =
        brokers[(leader + 1 + shift % (brokers.size() - 1)) % brokers.size()];
    if (contains(replicas, broker.id) || (used.contains(broker.rack) && used.size() < racks))
      continue;
    replicas.push_back(broker.id);
    used.insert(broker.rack);
  }
  return replicas;
}

}  // namespace

std::vector<BrokerList> place_round_robin(std::vector<BrokerRegistration> brokers,
                                          const Placement& wanted, sim::Random& random) {
  HW_ASSERT(0 < wanted.replication_factor && wanted.replication_factor <= std::ssize(brokers));
  std::set<std::optional<RackId>> racks;
  for (const BrokerRegistration& broker : brokers) racks.insert(broker.rack);
  brokers = alternating_racks(std::move(brokers));

  const auto first_leader =
      std::ranges::find(brokers, wanted.first_leader, &BrokerRegistration::id);
  const bool continues = first_leader != brokers.end();
  const std::size_t start = continues ? static_cast<std::size_t>(first_leader - brokers.begin())
                                      : random.index_in(brokers);
  std::size_t shift = continues ? start : random.index_in(brokers);
  std::vector<BrokerList> assignment;
  for (std::size_t index = wanted.first; std::ssize(assignment) < wanted.partitions; ++index) {
    if (index > 0 && index % brokers.size() == 0) ++shift;
    assignment.push_back(replicas_from(brokers, (index + start) % brokers.size(),
                                       shift * racks.size(), racks.size(),
                                       wanted.replication_factor));
  }
  return assignment;
}

}  // namespace highwater::controller
