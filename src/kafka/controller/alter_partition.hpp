#pragma once

#include "kafka/controller/cluster_view.hpp"
#include "kafka/protocol/controller_messages.hpp"

namespace highwater::controller {

[[nodiscard]] BrokerList proposed_isr(const AlterPartitionRequest::Partition& proposal);
// Why a controller of either mode refuses the proposal, if it does.
[[nodiscard]] Error validate_proposal(const ClusterView& cluster, BrokerId sender,
                                      const AlterPartitionRequest::Partition& proposal);

// Judges a leader's proposed ISRs, as ReplicationControlManager.alterPartition does. Min ISR never
// blocks a shrink.
[[nodiscard]] Decision<AlterPartitionResponse> alter_partition(
    const ClusterView& cluster, const AlterPartitionRequest& request);

}  // namespace highwater::controller
