#include "explore/fuzz/discovery.hpp"

#include <algorithm>

#include "run/simulation.hpp"
#include "scenario/load/edit.hpp"

namespace highwater::explore {
namespace {

using audit::Finding;
using cluster::Result;

bool is_wanted(const Finding& finding, const Result& result, const Goal& goal) {
  if (goal.kind && goal.kind != finding.kind) return false;
  return !finding.permitted_by || (!goal.violations_only && is_fair(result, goal));
}

// What took the last copy of the record. None if no log ever lost it.
std::optional<LogCut::Cause> last_cut_of(const Result& result, const Finding& finding) {
  std::optional<LogCut::Cause> cause;
  for (const cluster::Happening& happening : result.happenings) {
    const auto* cut = audit::fact_in<LogCut>(happening.moment);
    if (cut == nullptr || cut->partition != finding.partition || !finding.record) continue;
    const auto has_it = [&](const Batch& batch) { return batch.records.includes(*finding.record); };
    if (std::ranges::any_of(*cut->removed, has_it)) cause = cut->cause;
  }
  return cause;
}

template <class Enum>
std::uint64_t code_of(std::optional<Enum> value) {
  return value ? 1U + raw(*value) : 0U;
}

scenario::Outcome outcome_of(const Result& result, const Symptom& symptom) {
  scenario::Outcome outcome{.verdicts = {result.verdict}};
  for (const Finding& finding : result.findings) {
    if (!contains(outcome.findings, finding.kind)) outcome.findings.push_back(finding.kind);
  }
  if (symptom.verdict == Verdict::no_loss) {
    const bool duplicates = symptom.kind == FindingKind::duplicate;
    outcome.records.push_back(
        {.field = duplicates ? scenario::Field::duplicated : scenario::Field::reordered,
         .matcher = scenario::InRange{.min = 1}});
  }
  return outcome;
}

Discovery discovery_of(const Result& result, const Symptom& symptom, std::uint64_t signature) {
  Discovery discovery{symptom, signature, *result.scenario};
  discovery.scenario.expect = outcome_of(result, symptom);
  return discovery;
}

Discovery discovery_of(const Result& result, const Finding& finding) {
  const Finding& first =
      *std::ranges::find(result.findings, finding.permitted_by, &Finding::permitted_by);
  std::uint64_t signature = sim::fold(raw(first.kind), code_of(finding.permitted_by));
  signature = sim::fold(signature, code_of(last_cut_of(result, finding)));
  const Verdict verdict = finding.permitted_by ? Verdict::permitted_loss : Verdict::violation;
  return discovery_of(result, {finding.kind, finding.permitted_by, verdict}, signature);
}

std::int64_t disorder_count(const Result& result, std::optional<FindingKind> kind) {
  if (kind == FindingKind::duplicate) return result.records.duplicated;
  return kind == FindingKind::reordering ? result.records.reordered : 0;
}

std::optional<Discovery> discover_disorder(const Result& result, const Goal& goal) {
  if (disorder_count(result, goal.kind) == 0 || !is_fair(result, goal)) return std::nullopt;
  return discovery_of(result, {.kind = goal.kind, .verdict = Verdict::no_loss}, code_of(goal.kind));
}

std::optional<Discovery> find_symptom(const Result& result, const Symptom& symptom,
                                      const Goal& goal) {
  if (symptom.verdict == Verdict::no_loss) return discover_disorder(result, goal);
  for (const Finding& finding : result.findings) {
    if (finding.kind == symptom.kind && finding.permitted_by == symptom.permitted_by &&
        is_wanted(finding, result, goal)) {
      return discovery_of(result, finding);
    }
  }
  return std::nullopt;
}

}  // namespace

bool took_one_zone(const Result& result) {
  const std::vector<NodeId>& hit = result.suspects;
  const auto rack_of = [&](NodeId node) { return result.layout->node(node).rack; };
  return hit.size() <= 1 || std::ranges::all_of(hit, [&](NodeId node) {
           return rack_of(node) && rack_of(node) == rack_of(hit[0]);
         });
}

bool is_fair(const Result& result, const Goal& goal) {
  return result.within_budget || goal.any_faults || (goal.one_zone && took_one_zone(result));
}

std::optional<Discovery> discover(const Result& result, const Goal& goal) {
  const Finding* gravest = nullptr;
  for (const Finding& finding : result.findings) {
    if (is_wanted(finding, result, goal) &&
        (gravest == nullptr || audit::is_graver(finding, *gravest))) {
      gravest = &finding;
    }
  }
  return gravest != nullptr ? discovery_of(result, *gravest) : discover_disorder(result, goal);
}

Discovery discover_assertion(scenario::Scenario scenario, std::string message) {
  const std::uint64_t signature = sim::fold(0, message);
  return {{.assertion = std::move(message)}, signature, std::move(scenario)};
}

std::optional<Discovery> reproduce(const scenario::Scenario& scenario, const Symptom& symptom,
                                   const Goal& goal, const ShouldStop& should_stop) {
  try {
    Stoppable listener{should_stop};
    return find_symptom(cluster::Simulation{scenario}.finish(&listener), symptom, goal);
  } catch (const std::exception& bug) {
    if (symptom.assertion != bug.what()) return std::nullopt;
    return discover_assertion(scenario, bug.what());
  }
}

scenario::Scenario without_expectations(scenario::Scenario scenario) {
  scenario.challenge.reset();
  for (scenario::Step& step : scenario.timeline) {
    step.optional = true;
    // It only looks, as an expectation does, and so goes with them.
    if (std::holds_alternative<scenario::Describe>(step.action))
      step.action = scenario::Expectation{};
  }
  return without_checks(std::move(scenario));
}

}  // namespace highwater::explore
