#pragma once

#include <vector>

#include "scenario/diagnostic.hpp"
#include "scenario/scenario.hpp"

namespace highwater::scenario {

// A scenario without errors can be run. `read` does this by itself, and adds files and lines.
[[nodiscard]] std::vector<Diagnostic> validate(const Scenario& scenario);

// Whether the scenario's release, in its mode, can do that.
[[nodiscard]] bool release_has(const Scenario& scenario, const Action& action);

}  // namespace highwater::scenario
