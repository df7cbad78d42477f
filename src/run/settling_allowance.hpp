#pragma once

#include "run/cluster.hpp"

namespace highwater::cluster {

// How long a cluster may take to settle from now on, by its timeouts and its backlog.
[[nodiscard]] Duration settling_allowance(const Cluster& cluster);

// How long a transaction may stay open on a cluster that is whole.
[[nodiscard]] Duration transaction_allowance(const Cluster& cluster);

}  // namespace highwater::cluster
