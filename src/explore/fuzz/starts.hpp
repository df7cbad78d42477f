// The scenarios that runs start from.
#pragma once

#include <stdexcept>
#include <vector>

#include "explore/fuzz/dice.hpp"
#include "explore/fuzz/plan.hpp"

namespace highwater::explore {

// The overrides fit none of the clusters that were drawn.
class UnfitOverrides : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The plan's own scenario, with or without its faults, or a drawn one. It has a seed of its own.
[[nodiscard]] scenario::Scenario draw_start(const Plan& plan, Dice& dice);

// The servers of each rack, then each server alone.
[[nodiscard]] std::vector<std::vector<NodeId>> zones_of(const cluster::Layout& layout);

// The faults of one run.
struct ZoneLoss {
  std::vector<scenario::Step> steps;
  bool with_own_faults = false;  // those of the scenario
};

// The plain ways to lose each zone of the plan's scenario: a power cut in the midst of the writes,
// a wipe after them, and a wipe after it has taken writes with every other broker stopped.
// All are played without the scenario's own faults, and then again with them.
[[nodiscard]] std::vector<ZoneLoss> zone_losses(const Plan& plan);

}  // namespace highwater::explore
