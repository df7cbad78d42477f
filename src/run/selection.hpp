// Which nodes a step's selectors stand for.
#pragma once

#include <vector>

#include "run/cluster.hpp"

namespace highwater::cluster {

// The brokers, controllers and clients that any of the selectors names now, in order of id.
[[nodiscard]] std::vector<NodeId> select(const Cluster& cluster,
                                         const scenario::Selectors& selectors);

// The admin client has no name, but on the network it is one of the clients.
[[nodiscard]] std::vector<NodeId> select_on_network(const Cluster& cluster,
                                                    const scenario::Selectors& selectors);

}  // namespace highwater::cluster
