#pragma once

#include "explore/check/hazard.hpp"
#include "explore/fuzz/dice.hpp"

namespace highwater::soundness {

// One of the fuzzer's clusters, of some release, and now and then with a weak setting.
[[nodiscard]] scenario::Scenario draw_cluster(explore::Dice& dice);

// The whole cluster under one hazard, with any victim, moment and length. It knows nothing of the
// trials that `check` plays.
[[nodiscard]] scenario::Scenario draw_instance(explore::Dice& dice, check::Hazard hazard,
                                               scenario::Scenario cluster);

}  // namespace highwater::soundness
