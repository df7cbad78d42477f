#pragma once

#include <vector>

#include "scenario/diagnostic.hpp"
#include "scenario/scenario.hpp"

namespace highwater::scenario {

// A scenario without errors can be run. `read` does this by itself, and adds files and lines.
[[nodiscard]] std::vector<Diagnostic> validate(const Scenario& scenario);

}  // namespace highwater::scenario
