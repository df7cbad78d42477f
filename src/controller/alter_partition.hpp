#pragma once

#include "controller/cluster_view.hpp"
#include "protocol/controller_messages.hpp"

namespace highwater::controller {

// Judges a leader's proposed ISRs, as ReplicationControlManager.alterPartition does. Min ISR never
// blocks a shrink.
[[nodiscard]] Decision<AlterPartitionResponse> alter_partition(
    const ClusterView& cluster, const AlterPartitionRequest& request);

}  // namespace highwater::controller
