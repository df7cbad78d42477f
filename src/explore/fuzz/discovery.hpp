// What a campaign looks for, and what it makes of a run that has it.
#pragma once

#include <optional>
#include <string>

#include "explore/stop.hpp"
#include "run/result.hpp"

namespace highwater::explore {

struct Goal {
  bool any_faults = false;  // losses beyond the fault budget count too
  bool one_zone = false;    // or do so if one machine or rack took all the unclean faults
  bool violations_only = false;
  std::optional<FindingKind> kind;
  bool operator==(const Goal&) const = default;
};

// The sort of thing that a run showed. Shrinking keeps it.
struct Symptom {
  // None: Highwater itself failed. A `duplicate` or `reordering` by a producer that is not
  // idempotent breaks no promise, and has the verdict no-loss.
  std::optional<FindingKind> kind;
  audit::Excuse permitted_by;
  Verdict verdict = Verdict::violation;
  std::string assertion;
  bool operator==(const Symptom&) const = default;
};

struct Discovery {
  Symptom symptom;
  // Equal for runs in which the same invariant broke first and the last copy went the same way.
  std::uint64_t signature = 0;
  scenario::Scenario scenario;  // which expects exactly what happened
  bool is_shrunk = false;
};

// Whether every unclean fault fell on one machine, or on one rack.
[[nodiscard]] bool took_one_zone(const cluster::Result& result);
// Whether the run's faults are such that a permitted loss counts.
[[nodiscard]] bool is_fair(const cluster::Result& result, const Goal& goal);

// The gravest thing in the result that the goal asks for.
[[nodiscard]] std::optional<Discovery> discover(const cluster::Result& result, const Goal& goal);
[[nodiscard]] Discovery discover_assertion(scenario::Scenario scenario, std::string message);

// Plays the scenario from time 0. A result only if it shows that symptom within the goal.
[[nodiscard]] std::optional<Discovery> reproduce(const scenario::Scenario& scenario,
                                                 const Symptom& symptom, const Goal& goal,
                                                 const ShouldStop& should_stop);

// Without expectations, and with every step optional, since added faults may forestall one.
[[nodiscard]] scenario::Scenario without_expectations(scenario::Scenario scenario);

}  // namespace highwater::explore
