// Has every audit conclude, and puts their findings and counts together.
#pragma once

#include "run/cluster.hpp"

namespace highwater::cluster {

// How settling has ended.
struct Ending {
  std::vector<std::optional<PartitionId>> stalled;  // see Settling::stalled
  bool is_stall = false;                            // and so a finding
  audit::FinishedRoutes finished_routes;
};

void conclude(Cluster& cluster, const Ending& ending, Result& result);

}  // namespace highwater::cluster
