// Looks at a running cluster from outside. Looking changes nothing.
#pragma once

#include <vector>

#include "cluster/cluster.hpp"

namespace highwater::cluster {

// The brokers, controllers and clients that any of the selectors names now, in order of id.
[[nodiscard]] std::vector<NodeId> select(const Cluster& cluster,
                                         const scenario::Selectors& selectors);

// The admin client has no name, but on the network it is one of the clients.
[[nodiscard]] std::vector<NodeId> select_on_network(const Cluster& cluster,
                                                    const scenario::Selectors& selectors);

// Without its history.
[[nodiscard]] PartitionStatus inspect_partition(const Cluster& cluster, PartitionId id);
[[nodiscard]] NodeStatus inspect_node(const Cluster& cluster, NodeId id);
[[nodiscard]] ProducerStatus inspect_producer(const Cluster& cluster, NodeId id);
[[nodiscard]] ConsumerStatus inspect_consumer(const Cluster& cluster, NodeId id);

void inspect_clients(const Cluster& cluster, ClusterStatus& status);
[[nodiscard]] ClusterStatus inspect(const Cluster& cluster);

// The partitions that a client's topics have now.
[[nodiscard]] std::vector<PartitionId> partitions_of(const Cluster& cluster,
                                                     const scenario::Client& client);

}  // namespace highwater::cluster
