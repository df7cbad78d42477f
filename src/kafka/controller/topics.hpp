// New topics and partitions: ReplicationControlManager.createTopics and createPartitions. Refusals
// are in Kafka's words, which operators search for.
#pragma once

#include "kafka/controller/cluster_view.hpp"
#include "kafka/protocol/admin_messages.hpp"
#include "kafka/protocol/names.hpp"
#include "sim/random.hpp"

namespace highwater::controller {

// `defaults` are from the controller's own file.
[[nodiscard]] Decision<CreateTopicsResponse> create_topics(const ClusterView& cluster,
                                                           const Names& names,
                                                           const TopicSizes& defaults,
                                                           const CreateTopicsRequest& request,
                                                           sim::Random& random);

// The new partitions have as many replicas as the first has now.
[[nodiscard]] Decision<CreatePartitionsResponse> create_partitions(
    const ClusterView& cluster, const Names& names, const CreatePartitionsRequest& request,
    sim::Random& random);

// validateManualPartitionAssignment
[[nodiscard]] std::optional<Refusal> check_manual_replicas(const MetadataImage& image,
                                                           const BrokerList& replicas);

}  // namespace highwater::controller
