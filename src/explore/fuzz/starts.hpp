// The scenarios that runs start from.
#pragma once

#include <stdexcept>

#include "explore/fuzz/dice.hpp"
#include "explore/fuzz/plan.hpp"
#include "explore/fuzz/swarm.hpp"

namespace highwater::explore {

// The overrides fit none of the clusters that were drawn.
class UnfitOverrides : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// That subject of the plan, with or without its faults, or else a drawn cluster. It has a seed of
// its own. A drawn one has what those kinds of fault need.
[[nodiscard]] scenario::Scenario draw_start(const Plan& plan, std::size_t subject, Dice& dice,
                                            FaultKinds kinds = {},
                                            Workloads workloads = Workloads::plain);

}  // namespace highwater::explore
