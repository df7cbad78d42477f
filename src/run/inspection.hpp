// Looks at a running cluster from outside. Looking changes nothing.
#pragma once

#include <vector>

#include "run/cluster.hpp"

namespace highwater::cluster {

// Without its history.
[[nodiscard]] PartitionStatus inspect_partition(const Cluster& cluster, PartitionId id);
[[nodiscard]] NodeStatus inspect_node(const Cluster& cluster, NodeId id);
[[nodiscard]] ProducerStatus inspect_producer(const Cluster& cluster, NodeId id);
[[nodiscard]] ConsumerStatus inspect_consumer(const Cluster& cluster, NodeId id);
[[nodiscard]] audit::MirrorAccount inspect_mirror(const Cluster& cluster, NodeId id);

void inspect_clients(const Cluster& cluster, ClusterStatus& status);
[[nodiscard]] ClusterStatus inspect(const Cluster& cluster);

// The partitions that a client's topics have now.
[[nodiscard]] std::vector<PartitionId> partitions_of(const Cluster& cluster, NodeId client);

}  // namespace highwater::cluster
