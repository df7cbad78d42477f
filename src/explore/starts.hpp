// The scenarios that runs start from.
#pragma once

#include <stdexcept>
#include <vector>

#include "explore/dice.hpp"
#include "explore/plan.hpp"

namespace highwater::explore {

// The overrides fit none of the clusters that were drawn.
class UnfitOverrides : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The plan's own scenario, or a drawn one, with a seed of its own.
[[nodiscard]] scenario::Scenario draw_start(const Plan& plan, Dice& dice);

// The servers of each rack, then each server alone.
[[nodiscard]] std::vector<std::vector<NodeId>> zones_of(const cluster::Layout& layout);

// The steps that cut the power of each zone of the plan's scenario, and that wipe it, in the midst
// of its writes. Each makes a run by itself.
[[nodiscard]] std::vector<scenario::Step> zone_losses(const Plan& plan);

}  // namespace highwater::explore
