// Elections that no change of a broker causes: an operator's, and the controller's periodic ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "kafka/controller/cluster_view.hpp"
#include "kafka/protocol/controller_messages.hpp"

namespace highwater::controller {

// A periodic round stops after this many changes, and the next follows shortly.
inline constexpr std::size_t max_elections_per_round = 1000;

// An unclean election asked for in this way disregards unclean.leader.election.enable.
[[nodiscard]] Decision<ElectLeadersResponse> elect_leaders(const ClusterView& cluster,
                                                           const ElectLeadersRequest& request);

// maybeBalancePartitionLeaders. There is no imbalance threshold.
[[nodiscard]] RecordList rebalance_leaders(const ClusterView& cluster);

// maybeElectUncleanLeaders: for leaderless partitions whose topics allow it.
[[nodiscard]] RecordList sweep_leaderless(const ClusterView& cluster);

// ZooKeeper mode's checkAndTriggerAutoLeaderRebalance: the partitions of each broker that lacks
// more than that share of the leaderships for which it is preferred.
[[nodiscard]] std::vector<PartitionId> imbalanced_partitions(const ClusterView& cluster,
                                                             std::int32_t percent);

}  // namespace highwater::controller
