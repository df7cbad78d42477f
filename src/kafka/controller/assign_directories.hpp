#pragma once

#include "kafka/controller/cluster_view.hpp"
#include "kafka/protocol/controller_messages.hpp"

namespace highwater::controller {

// ReplicationControlManager.handleAssignReplicasToDirs
[[nodiscard]] Decision<AssignReplicasToDirsResponse> assign_directories(
    const ClusterView& cluster, const AssignReplicasToDirsRequest& request);

}  // namespace highwater::controller
