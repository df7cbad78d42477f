#pragma once

#include "explore/fuzz/dice.hpp"
#include "scenario/scenario.hpp"

namespace highwater::explore {

enum class Workloads : std::uint8_t { plain, transactions_and_compaction };

// A small valid cluster with its own shape, timeouts, latencies and workload, and an empty timeline
// (swarm testing). Producers use acks=all, and unclean election is off.
//
// Partition counts and replication factors are also in the cluster's config, as its defaults.
// Of `base` it keeps the release, the mode and the fixes, and leaves out what that release lacks.
[[nodiscard]] scenario::Scenario draw_scenario(Dice& dice, const scenario::Scenario& base = {},
                                               Workloads workloads = Workloads::plain);

}  // namespace highwater::explore
