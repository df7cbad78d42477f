// Has every audit conclude, and puts their findings and counts together.
#pragma once

#include "run/cluster.hpp"

namespace highwater::cluster {

// How settling has ended.
struct Ending {
  audit::Unsettled unsettled;
  audit::FinishedRoutes finished_routes;
};

void conclude(Cluster& cluster, const Ending& ending, Result& result);

}  // namespace highwater::cluster
