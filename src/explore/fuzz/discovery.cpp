#include "explore/fuzz/discovery.hpp"

#include <algorithm>
#include <set>

#include "run/bug_finder.hpp"
#include "scenario/load/edit.hpp"
#include "scenario/settings.hpp"

namespace highwater::explore {
namespace {

using audit::Finding;
using cluster::Result;

bool is_wanted(const Finding& finding, const Result& result, const Goal& goal) {
  if (goal.kind && goal.kind != finding.kind) return false;
  // Any fail-over beyond a cut link leaves records behind, any abort is copied by a mirror that
  // reads uncommitted, and any removal of a broker can leave too few replicas. Those would be all
  // that a campaign ever found.
  const bool is_foregone = finding.kind == FindingKind::left_behind ||
                           finding.permitted_by == Permit::read_uncommitted ||
                           finding.permitted_by == Permit::undrained_removal;
  if (is_foregone && !goal.kind && !goal.any_faults) return false;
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

// With enough other faults, any quorum can be misled by one voter that has lost its disk. That says
// nothing about this one.
bool blames_a_minority(const Result& result) {
  const auto finding =
      std::ranges::find(result.findings, Permit::controller_storage, &Finding::permitted_by);
  if (finding == result.findings.end()) return false;
  const std::vector<NodeId>& voters = result.layout->voters(finding->site);
  const auto lost =
      std::ranges::count_if(voters, [&](NodeId each) { return contains(result.suspects, each); });
  return 2 * lost < std::ssize(voters);
}

std::string topic_of(const Result& result, std::optional<PartitionId> partition) {
  return partition ? result.layout->partition_name(*partition).topic : "";
}

Discovery discovery_of(const Result& result, const Symptom& symptom, std::uint64_t signature) {
  Discovery discovery{
      .symptom = symptom, .scenario = as_finding(result, symptom), .signature = signature};
  if (!symptom.topic.empty()) discovery.topics = {symptom.topic};
  return discovery;
}

std::uint64_t signature_of(const Result& result, const Finding& finding,
                           const std::optional<cluster::KnownBug>& bug) {
  if (bug) return sim::fold(0, name_of(bug->fix));
  if (finding.permitted_by) return sim::fold(0, name_of(*finding.permitted_by));
  const Finding& first =
      *std::ranges::find(result.findings, finding.permitted_by, &Finding::permitted_by);
  return sim::fold(raw(first.kind), code_of(last_cut_of(result, finding)));
}

// The member that comes upon a gap need not be the one that left it.
bool has_member_that_commits_first(const Result& result, NodeId member) {
  const std::vector<scenario::Consumer>& consumers = result.scenario->consumers;
  const auto group = group_of(consumers[result.layout->node(member).index]);
  return std::ranges::any_of(consumers, [&](const scenario::Consumer& each) {
    return group_of(each) == group && commits_early(each);
  });
}

// Only a group that commits first is blamed. Any may skip by auto.offset.reset, as it is meant to.
const audit::Episode* skip_by_early_commit(const Result& result) {
  const auto found = std::ranges::find_if(result.episodes, [&](const audit::Episode& episode) {
    return episode.kind == audit::Episode::Kind::skipped &&
           has_member_that_commits_first(result, episode.consumer);
  });
  return found == result.episodes.end() || !result.findings.empty() ? nullptr : &*found;
}

// What no promise rules out. Drawn clusters are meant to have some of it.
std::optional<Symptom> unpromised_harm(const Result& result, const Goal& goal) {
  if (goal.violations_only || !is_fair(result, goal)) return std::nullopt;
  if ((goal.kind == FindingKind::duplicate && result.records.duplicated > 0) ||
      (goal.kind == FindingKind::reordering && result.records.reordered > 0))
    return Symptom{.kind = goal.kind, .verdict = Verdict::no_loss};
  const bool wants_skips = goal.kind ? goal.kind == FindingKind::skipped_records : goal.one_zone;
  const audit::Episode* skip = wants_skips ? skip_by_early_commit(result) : nullptr;
  if (skip == nullptr) return std::nullopt;
  return Symptom{
      FindingKind::skipped_records, {}, Verdict::no_loss, topic_of(result, skip->partition)};
}

scenario::Field field_for(FindingKind kind) {
  if (kind == FindingKind::skipped_records) return scenario::Field::skipped;
  return kind == FindingKind::duplicate ? scenario::Field::duplicated : scenario::Field::reordered;
}

}  // namespace

void add_topics(Discovery& discovery, const std::vector<std::string>& topics) {
  std::set<std::string> all(topics.begin(), topics.end());
  all.insert(discovery.topics.begin(), discovery.topics.end());
  discovery.topics.assign(all.begin(), all.end());
}

bool took_one_zone(const Result& result) {
  const std::vector<NodeId>& hit = result.suspects;
  const auto rack_of = [&](NodeId node) { return result.layout->node(node).rack; };
  return hit.size() <= 1 || std::ranges::all_of(hit, [&](NodeId node) {
           return rack_of(node) && rack_of(node) == rack_of(hit[0]);
         });
}

bool is_fair(const Result& result, const Goal& goal) {
  return result.within_budget || goal.any_faults ||
         (goal.one_zone && took_one_zone(result) && !blames_a_minority(result));
}

std::vector<Discovery> discover(const Result& result, const Goal& goal,
                                const ShouldStop& should_stop) {
  std::vector<Finding> wanted = result.findings;
  std::erase_if(wanted, [&](const Finding& each) { return !is_wanted(each, result, goal); });
  std::ranges::stable_sort(wanted, audit::is_graver);
  Stoppable listener{should_stop};
  std::optional<cluster::BugFinder> finder;
  std::vector<Discovery> found;
  for (const Finding& finding : wanted) {
    std::optional<cluster::KnownBug> bug;
    if (!finding.permitted_by) {
      if (!finder) finder.emplace(result, &listener);
      if (goal.bug && !finder->may_be(finding, *goal.bug)) continue;
      bug = finder->name(finding);
      if (goal.bug && !(bug && bug->fix == goal.bug)) continue;
    }
    const Symptom symptom{finding.kind, finding.permitted_by,
                          finding.permitted_by ? Verdict::permitted_loss : Verdict::violation,
                          topic_of(result, finding.partition)};
    const std::uint64_t signature = signature_of(result, finding, bug);
    const bool is_told = std::ranges::any_of(found, [&](const Discovery& each) {
      return each.symptom.topic == symptom.topic &&
             (each.signature == signature ||
              (each.is_unexplained() && !bug && !finding.permitted_by));
    });
    if (!is_told) found.emplace_back(discovery_of(result, symptom, signature)).known_bug = bug;
  }
  if (const std::optional<Symptom> harm =
          found.empty() ? unpromised_harm(result, goal) : std::nullopt)
    found.push_back(discovery_of(result, *harm, code_of(harm->kind)));
  return found;
}

Discovery discover_assertion(scenario::Scenario scenario, std::string message) {
  const std::uint64_t signature = sim::fold(0, message);
  return {.symptom = {.assertion = std::move(message)},
          .scenario = std::move(scenario),
          .signature = signature};
}

const Finding* finding_with(const Result& result, const Symptom& symptom, const Goal& goal) {
  const auto found = std::ranges::find_if(result.findings, [&](const Finding& each) {
    return each.kind == symptom.kind && each.permitted_by == symptom.permitted_by &&
           topic_of(result, each.partition) == symptom.topic && is_wanted(each, result, goal);
  });
  return found == result.findings.end() ? nullptr : &*found;
}

bool shows(const Result& result, const Symptom& symptom, const Goal& goal) {
  return symptom.verdict == Verdict::no_loss ? unpromised_harm(result, goal) == symptom
                                             : finding_with(result, symptom, goal) != nullptr;
}

scenario::Scenario as_finding(const Result& result, const Symptom& symptom) {
  scenario::Scenario scenario = *result.scenario;
  scenario::Outcome& outcome = scenario.expect = {.verdicts = {result.verdict}};
  for (const Finding& finding : result.findings) {
    if (!contains(outcome.findings, finding.kind)) outcome.findings.push_back(finding.kind);
  }
  if (symptom.verdict == Verdict::no_loss)
    outcome.records.push_back(
        {.field = field_for(*symptom.kind), .matcher = scenario::InRange{.min = 1}});
  return scenario;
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
