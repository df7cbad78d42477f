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

// Makes it a plan for a user's scenario. A topic that nobody writes to can lose nothing, and would
// pass for a sound one, so such topics get a producer, which this returns.
std::optional<scenario::Producer> start_from(Plan& plan, const scenario::Scenario& given);

// The plan's own scenario, or a drawn one, with a seed of its own.
[[nodiscard]] scenario::Scenario draw_start(const Plan& plan, Dice& dice);

// The servers of each rack, then each server alone.
[[nodiscard]] std::vector<std::vector<NodeId>> zones_of(const cluster::Layout& layout);

// The faults of one run.
using ZoneLoss = std::vector<scenario::Step>;

// The plain ways to lose each zone of the plan's scenario: a power cut in the midst of the writes,
// a wipe after them, and a wipe after it has taken writes with every other broker stopped.
[[nodiscard]] std::vector<ZoneLoss> zone_losses(const Plan& plan);

}  // namespace highwater::explore
