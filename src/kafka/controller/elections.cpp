#include "kafka/controller/elections.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "kafka/controller/partition_change.hpp"

namespace highwater::controller {
namespace {

// ReplicationControlManager.electLeader
Error elect_leader(const ClusterView& cluster, PartitionId id, ElectionType type,
                   ChangeReason::Trigger trigger, RecordList& records) {
  const PartitionState* partition = cluster.image.find(id);
  if (partition == nullptr) return Error::unknown_topic_or_partition;
  const bool preferred = type == ElectionType::preferred;
  if (partition->leader && (!preferred || partition->leader == partition->replicas.front())) {
    return Error::election_not_needed;
  }
  const Election election = preferred ? Election::preferred : Election::unclean;
  auto record = change_partition(cluster, id, {.trigger = trigger, .election = election});
  if (!record) {
    return preferred ? Error::preferred_leader_not_available
                     : Error::eligible_leaders_not_available;
  }
  records.emplace_back(std::move(*record));
  return Error::none;
}

}  // namespace

Decision<ElectLeadersResponse> elect_leaders(const ClusterView& cluster,
                                             const ElectLeadersRequest& request) {
  const auto trigger = request.type == ElectionType::preferred
                           ? ChangeReason::Trigger::preferred_request
                           : ChangeReason::Trigger::unclean_request;
  Decision<ElectLeadersResponse> decision;
  const auto elect = [&](PartitionId id) {
    const Error error = elect_leader(cluster, id, request.type, trigger, decision.records);
    if (request.partitions || error != Error::election_not_needed) {
      decision.response.partitions.push_back({id, error});
    }
  };
  if (request.partitions) {
    for (const PartitionId id : *request.partitions) elect(id);
  } else {
    cluster.image.for_each_partition([&](PartitionId id, const PartitionState&) { elect(id); });
  }
  return decision;
}

RecordList rebalance_leaders(const ClusterView& cluster) {
  RecordList records;
  cluster.image.for_each_partition([&](PartitionId id, const PartitionState&) {
    if (records.size() == max_elections_per_round) return;
    elect_leader(cluster, id, ElectionType::preferred, ChangeReason::Trigger::preferred_rebalance,
                 records);
  });
  return records;
}

RecordList sweep_leaderless(const ClusterView& cluster) {
  RecordList records;
  cluster.image.for_each_partition([&](PartitionId id, const PartitionState& partition) {
    if (partition.leader || records.size() == max_elections_per_round) return;
    if (!cluster.allows_unclean_election(partition.topic)) return;
    elect_leader(cluster, id, ElectionType::unclean, ChangeReason::Trigger::unclean_sweep, records);
  });
  return records;
}

std::vector<PartitionId> imbalanced_partitions(const ClusterView& cluster, std::int32_t percent) {
  const MetadataImage& image = cluster.image;
  struct Share {
    std::int64_t preferred = 0;
    std::vector<PartitionId> led_elsewhere;
  };
  std::map<BrokerId, Share> shares;
  bool is_moving = false;
  image.for_each_partition([&](PartitionId id, const PartitionState& partition) {
    Share& share = shares[partition.replicas.front()];
    ++share.preferred;
    is_moving = is_moving || partition.is_reassigning();
    if (partition.leader != partition.replicas.front()) share.led_elsewhere.push_back(id);
  });
  if (is_moving && !cluster.rules.rebalances_while_moving) return {};

  std::vector<PartitionId> partitions;
  for (const auto& [broker, share] : shares) {
    if (100 * std::ssize(share.led_elsewhere) <= percent * share.preferred ||
        !image.is_active(broker))
      continue;
    std::ranges::copy_if(share.led_elsewhere, std::back_inserter(partitions),
                         [&, preferred = broker](PartitionId id) {
                           return !cluster.rules.rebalances_by_cache ||
                                  contains(image.find(id)->isr, preferred);
                         });
  }
  return partitions;
}

}  // namespace highwater::controller
