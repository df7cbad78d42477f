// Where topics are played one at a time, a processor is a reader of its input, and a writer of its
// output.
#pragma once

#include <vector>

#include "scenario/scenario.hpp"

namespace highwater::explore {

// Any other consumer stays as it is.
[[nodiscard]] scenario::Consumer as_reader(scenario::Consumer consumer);
[[nodiscard]] std::vector<scenario::Consumer> readers_in(const scenario::Scenario& scenario);
// The producers, and then the processors.
[[nodiscard]] std::vector<scenario::Producer> writers_in(const scenario::Scenario& scenario);

}  // namespace highwater::explore
