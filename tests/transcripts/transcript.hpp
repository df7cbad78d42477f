// Tells a run line by line, to a tenth of a second.
#pragma once

#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace highwater::test {

using Lines = std::vector<std::string>;

// Always what `highwater run --verbose` tells. `shown` may add "replicas", "clients", "quorum", and
// the requests of any API. For a scenario that is not valid, its errors.
[[nodiscard]] Lines transcript_of(const scenario::Scenario& scenario, const Lines& shown);

// With "-" before what only the first has, and "+" before what only the second has.
[[nodiscard]] Lines difference(const Lines& without, const Lines& with);

}  // namespace highwater::test
