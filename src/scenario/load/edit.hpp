// Changes to a valid scenario, for those who build one as they go.
#pragma once

#include <cstddef>

#include "scenario/load/read.hpp"
#include "scenario/scenario.hpp"

namespace highwater::scenario {

// As if it had been written to a file, and that read with these overrides.
[[nodiscard]] Reading edited(const Scenario& scenario, const Overrides& overrides);

// Without expectations. One that the next step waits for becomes a `describe`.
[[nodiscard]] Scenario without_checks(Scenario scenario);

// A step that waited for it is then armed when it would have been.
void erase_step(Scenario& scenario, std::size_t index);
// Erases those that are armed then or later. Expectations with a time of their own stay.
void forget_steps_from(Scenario& scenario, Duration from);

}  // namespace highwater::scenario
