// From a scenario to JSON. Both forms end with a newline.
#pragma once

#include <string>

#include "scenario/scenario.hpp"

namespace highwater::scenario {

// As a person would write it, without defaults. A valid scenario reads back equal.
[[nodiscard]] std::string write(const Scenario& scenario);

// With every default filled in, those of the modelled config keys too. It reads back as a
// scenario that runs the same.
[[nodiscard]] std::string write_resolved(const Scenario& scenario);

}  // namespace highwater::scenario
