// Beginning and cancelling reassignments. One completes within whichever later change brings its
// new replicas into the ISR: see change_partition.
#pragma once

#include "kafka/controller/cluster_view.hpp"
#include "kafka/protocol/admin_messages.hpp"
#include "kafka/protocol/names.hpp"

namespace highwater::controller {

[[nodiscard]] std::variant<PartitionId, Refusal> find_partition(const MetadataImage& image,
                                                                const Names& names,
                                                                TopicPartition partition);
[[nodiscard]] Refusal nothing_to_cancel();
// In ZooKeeper mode a reassignment can add no broker that is down.
[[nodiscard]] std::optional<Refusal> check_alive(const MetadataImage& image,
                                                 const BrokerList& adding);

// ZooKeeper mode's ReplicaAssignment.reassignTo. Unlike KRaft's, a second one starts from the
// original replicas.
[[nodiscard]] ReplicaLists reassigned(const ReplicaLists& lists, const BrokerList& target);

// Under KRaft.
[[nodiscard]] Decision<AlterPartitionReassignmentsResponse> alter_reassignments(
    const ClusterView& cluster, const Names& names,
    const AlterPartitionReassignmentsRequest& request);

[[nodiscard]] ListPartitionReassignmentsResponse list_reassignments(
    const MetadataImage& image, const ListPartitionReassignmentsRequest& request);

}  // namespace highwater::controller
