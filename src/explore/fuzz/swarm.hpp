#pragma once

#include "explore/fuzz/dice.hpp"
#include "scenario/scenario.hpp"

namespace highwater::explore {

// A small valid cluster with its own shape, timeouts, latencies and workload, and an empty timeline
// (swarm testing). Producers use acks=all, and unclean election is off.
//
// Partition counts and replication factors are also in the cluster's config, as its defaults.
// Of `base` it keeps the release, the mode and the fixes, and leaves out what that release lacks.
[[nodiscard]] scenario::Scenario draw_scenario(Dice& dice, const scenario::Scenario& base = {});

}  // namespace highwater::explore
