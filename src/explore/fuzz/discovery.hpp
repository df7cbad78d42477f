// What a campaign looks for, and what it makes of a run that has it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explore/remedy.hpp"
#include "explore/stop.hpp"
#include "run/result.hpp"

namespace highwater::explore {

struct Goal {
  bool any_faults = false;  // losses beyond the fault budget count too
  bool one_zone = false;    // or do so if one machine or rack took all the unclean faults
  bool violations_only = false;
  std::optional<FindingKind> kind;
  std::optional<Fix> bug;  // only violations that are named so
  bool operator==(const Goal&) const = default;
};

// The sort of thing that a run showed. Shrinking keeps it.
struct Symptom {
  // None: Highwater itself failed. A `duplicate` or `reordering` by a producer that is not
  // idempotent breaks no promise, nor do `skipped-records` that were committed before they were
  // processed. Those have the verdict no-loss.
  std::optional<FindingKind> kind;
  audit::Excuse permitted_by;
  Verdict verdict = Verdict::violation;
  std::string topic;  // empty: it is of no topic
  std::string assertion;

  [[nodiscard]] bool is_violation() const { return kind && verdict == Verdict::violation; }
  bool operator==(const Symptom&) const = default;
};

struct Discovery {
  Symptom symptom;
  scenario::Scenario scenario;  // which expects exactly what happened
  std::optional<cluster::KnownBug> known_bug;
  // Equal for one known bug, and for one permit. Violations that are
  // unexplained share it if the same invariant broke first and the last copy went the same way,
  // which does not make their cause one.
  std::uint64_t signature = 0;
  std::vector<std::string> topics;             // those that it applies to
  std::optional<std::size_t> partition_class;  // of the user's scenario, if it was found on one

  // These come with shrinking.
  bool is_shrunk = false;
  std::optional<std::vector<Remedy>> remedies;  // none for a known bug, or for lack of time
  std::optional<bool> is_confirmed;             // on the user's whole scenario

  [[nodiscard]] bool is_unexplained() const { return symptom.is_violation() && !known_bug; }
  // A signature may come up again on another class or topic, which it then applies to as well.
  [[nodiscard]] std::uint64_t key() const {
    if (partition_class) return sim::fold(signature, *partition_class);
    return symptom.permitted_by ? sim::fold(signature, symptom.topic) : signature;
  }
};

// Those that it does not have yet.
void add_topics(Discovery& discovery, const std::vector<std::string>& topics);

// Whether every unclean fault fell on one machine, or on one rack.
[[nodiscard]] bool took_one_zone(const cluster::Result& result);
// Whether the run's faults are such that a permitted loss counts.
[[nodiscard]] bool is_fair(const cluster::Result& result, const Goal& goal);

// What the goal asks for in the result: of each cause and topic the gravest finding, and the
// gravest of those first. It names each violation by experiment.
[[nodiscard]] std::vector<Discovery> discover(const cluster::Result& result, const Goal& goal,
                                              const ShouldStop& should_stop);
[[nodiscard]] Discovery discover_assertion(scenario::Scenario scenario, std::string message);

// Null unless a finding has that symptom, within the goal.
[[nodiscard]] const audit::Finding* finding_with(const cluster::Result& result,
                                                 const Symptom& symptom, const Goal& goal);
[[nodiscard]] bool shows(const cluster::Result& result, const Symptom& symptom, const Goal& goal);
// Its scenario, expecting exactly what happened.
[[nodiscard]] scenario::Scenario as_finding(const cluster::Result& result, const Symptom& symptom);

// Without expectations, and with every step optional, since added faults may forestall one.
[[nodiscard]] scenario::Scenario without_expectations(scenario::Scenario scenario);

}  // namespace highwater::explore
