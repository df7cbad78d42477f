#pragma once

#include "explore/fuzz/dice.hpp"
#include "scenario/scenario.hpp"

namespace highwater::explore {

// Two clusters as draw_scenario gives them, with a link and a mirror between them. Usually only the
// first has clients. Otherwise both do, and each is mirrored to the other.
[[nodiscard]] scenario::Scenario draw_pair(Dice& dice, const scenario::Scenario& base);

}  // namespace highwater::explore
