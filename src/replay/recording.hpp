// What the viewer shows of a run, gathered by playing it once more.
#pragma once

#include <span>

#include "cluster/metrics.hpp"
#include "cluster/simulation.hpp"
#include "replay/budget.hpp"
#include "replay/journeys.hpp"
#include "replay/logs.hpp"
#include "replay/machines.hpp"
#include "replay/traffic.hpp"

namespace highwater::replay {

struct Recording {
  Machines machines;
  Logs logs;
  Traffic traffic;
  Journeys journeys;
  cluster::Metrics metrics;
};

// The listener gets only ticks.
[[nodiscard]] Recording record(const cluster::Result& result, std::span<const PartitionId> followed,
                               const Budget& budget = {}, cluster::Listener* listener = nullptr);

}  // namespace highwater::replay
