// Judges an answer to a challenge.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "run/simulation.hpp"
#include "teach/course/answer.hpp"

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

// `as_set` must serve as a challenge, and is varied for the answer's student. The answer's own
// rules and expectations count for nothing.
[[nodiscard]] Grade grade(const scenario::Scenario& as_set, scenario::Scenario answer,
                          cluster::Listener* listener = nullptr);

// The rules, a sentence each.
[[nodiscard]] std::vector<std::string> tell_rules(const scenario::Challenge& rules);

}  // namespace highwater::course
