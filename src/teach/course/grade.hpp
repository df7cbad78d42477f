// Judges an answer to a challenge.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "run/simulation.hpp"
#include "scenario/scenario.hpp"

namespace highwater::course {

struct Grade {
  enum class Mark : std::uint8_t {
    passed,
    failed,      // it keeps to the rules, but misses the goal
    disallowed,  // it breaks a rule
    unreadable,
    ungraded,  // Highwater itself failed
  };

  Mark mark = Mark::passed;
  std::vector<std::string> reasons;  // why it did not pass
  // If it was played:
  std::int64_t faults = 0;
  std::optional<cluster::Result> result;
};

[[nodiscard]] std::string_view name_of(Grade::Mark mark);

// What keeps a scenario from serving as a challenge, if anything does.
[[nodiscard]] std::optional<std::string> why_no_challenge(const scenario::Scenario& scenario);

// The challenge that someone who opens this scenario is working on: itself, or the built-in one of
// its name. An answer is saved without the rules, or it would be judged against itself.
[[nodiscard]] std::optional<scenario::Scenario> challenge_behind(const scenario::Scenario& opened);

// `challenge` must serve as one. The answer's own rules and expectations count for nothing.
[[nodiscard]] Grade grade(const scenario::Scenario& challenge, const scenario::Scenario& answer,
                          cluster::Listener* listener = nullptr);

// The rules, a sentence each.
[[nodiscard]] std::vector<std::string> tell_rules(const scenario::Challenge& rules);

[[nodiscard]] std::string grades_csv_heading();
[[nodiscard]] std::string grade_csv_line(const std::string& file, const Grade& grade);

}  // namespace highwater::course
