// From what each class needs to changes to the user's cluster.
#pragma once

#include <span>

#include "explore/check/advice.hpp"
#include "explore/check/matrix.hpp"

namespace highwater::check {

// `benefits` has an entry for each class.
[[nodiscard]] std::vector<Cause> causes_of(std::span<const Examined> classes,
                                           std::span<const std::vector<Benefit>> benefits,
                                           const Gate& gate);

void put_worst_first(std::vector<Cause>& causes);

// Applies them all, and notes in each what its change comes to.
[[nodiscard]] scenario::Scenario with_advice(scenario::Scenario scenario,
                                             std::vector<Cause>& causes);

}  // namespace highwater::check
