// Changes to the configs of topics and brokers: ConfigurationControlManager.
#pragma once

#include "controller/cluster_view.hpp"
#include "protocol/admin_messages.hpp"
#include "protocol/names.hpp"

namespace highwater::controller {

// Each resource must be named once.
[[nodiscard]] Decision<IncrementalAlterConfigsResponse> alter_configs(
    const ClusterView& cluster, const Names& names, const IncrementalAlterConfigsRequest& request);

}  // namespace highwater::controller
