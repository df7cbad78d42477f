// How an answer's file says which challenge it is for, and whose it is.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "scenario/scenario.hpp"

namespace highwater::course {

// What keeps a scenario from serving as a challenge, if anything does.
[[nodiscard]] std::optional<std::string> why_no_challenge(const scenario::Scenario& scenario);

// The challenge that someone who opens this scenario is working on: itself, the one that it
// carries, or the built-in one of its name.
[[nodiscard]] std::optional<scenario::Scenario> challenge_behind(const scenario::Scenario& opened);

// Empty if it names none.
[[nodiscard]] std::string student_of(const scenario::Scenario& answer);
// As it is, if the name is empty.
[[nodiscard]] scenario::Scenario set_for(std::string_view student,
                                         const scenario::Scenario& challenge);

// Without rules, or it would be judged against itself.
[[nodiscard]] scenario::Scenario as_attempt(scenario::Scenario scenario,
                                            const std::string& student);
// To be saved. It carries a challenge that is not built in.
[[nodiscard]] scenario::Scenario as_answer(scenario::Scenario attempt,
                                           const scenario::Scenario& challenge);

}  // namespace highwater::course
