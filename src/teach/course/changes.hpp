// What an answer has changed in its challenge.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace highwater::course {

// JSON pointers to the settings that differ, and that the challenge does not let an answer change.
[[nodiscard]] std::vector<std::string> forbidden_changes(const scenario::Scenario& challenge,
                                                         const scenario::Scenario& answer);

// Whether it does anything to the cluster, as an expectation, a `describe` or a `list_offsets` does
// not.
[[nodiscard]] bool acts(const scenario::Step& step);

// The places of such steps in their timelines.
struct StepChanges {
  std::vector<std::size_t> missing;  // of the challenge
  std::vector<std::size_t> added;    // of the answer
};

[[nodiscard]] StepChanges step_changes(const scenario::Scenario& challenge,
                                       const scenario::Scenario& answer);

}  // namespace highwater::course
