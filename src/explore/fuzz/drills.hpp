// The plain ways to lose records, which every campaign on a user's scenario plays first. They are
// what keeps a weak cluster from a clean bill, however short the search.
#pragma once

#include <vector>

#include "explore/fuzz/plan.hpp"

namespace highwater::explore {

// The faults of one run.
using Steps = std::vector<scenario::Step>;

struct Drill {
  std::size_t subject = 0;  // of the plan
  Steps steps;
};

// For a scenario with no timeline. `with_quorum` adds the loss of zones that hold only voters.
[[nodiscard]] std::vector<Steps> drills_on_first_partition(const scenario::Scenario& scenario,
                                                           bool with_quorum);

// Each that takes time to process dies halfway through a burst of records. The others stop first,
// so that it has the partition.
[[nodiscard]] std::vector<Steps> crashes_of_consumers(const scenario::Scenario& scenario);

// The servers of each rack, then each server alone.
[[nodiscard]] std::vector<std::vector<NodeId>> zones_of(const cluster::Layout& layout);

// Those with one fault come first, so that a weakness is told by its simplest case.
[[nodiscard]] std::vector<Drill> drills_for(const Plan& plan);

}  // namespace highwater::explore
