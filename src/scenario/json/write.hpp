// From a scenario to JSON. Each form ends with a newline.
#pragma once

#include <string>

#include "scenario/scenario.hpp"

namespace highwater::scenario {

// As a person would write it, without defaults. A valid scenario reads back equal.
[[nodiscard]] std::string write(const Scenario& scenario);

// On one line, without the newline.
[[nodiscard]] std::string write(const Step& step);

// Like the first, but always with what its reader should check: the release, each broker, and each
// producer's rate.
[[nodiscard]] std::string write_for_review(const Scenario& scenario);

// With every field filled in. It reads back as a scenario that runs the same.
[[nodiscard]] std::string write_resolved(const Scenario& scenario);

// Each config also gets the modelled keys that it leaves at their defaults.
[[nodiscard]] Scenario with_config_defaults(Scenario scenario);

}  // namespace highwater::scenario
