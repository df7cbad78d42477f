#include "teach/course/grade.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <utility>

#include "present/report/phrases.hpp"
#include "scenario/json/actions.hpp"
#include "scenario/validate/validate.hpp"
#include "teach/course/changes.hpp"
#include "teach/course/goals.hpp"

namespace highwater::course {
namespace {

using scenario::Scenario;

std::string tell_change(const std::string& pointer) {
  const bool is_key = pointer.find("/config/") != std::string::npos;
  if (pointer.ends_with("/kafka")) return "The release of Kafka may not be changed.";
  return is_key ? pointer.substr(pointer.rfind('/') + 1) + " may not be changed."
                : fmt::format("The scenario's {} may not be changed.", pointer.substr(1));
}

std::vector<std::string> broken_rules(const Scenario& challenge, const Scenario& answer,
                                      const StepChanges& steps) {
  std::vector<std::string> broken;
  for (const std::string& pointer : forbidden_changes(challenge, answer))
    broken.push_back(tell_change(pointer));
  for (const std::size_t index : steps.missing) {
    const scenario::Step& step = challenge.timeline[index];
    broken.push_back(fmt::format("The challenge's {} at {} must stay as it was.",
                                 name_of(step.action), report::exact_text(step.at.value())));
  }
  for (const std::size_t index : steps.added) {
    const std::string_view action = name_of(answer.timeline[index].action);
    const auto names_it = [&](const std::string& name) {
      return equal_ignoring_case(name, action);
    };
    if (std::ranges::none_of(challenge.challenge->may_do, names_it))
      broken.push_back(fmt::format("This challenge allows no {}.", action));
  }
  broken.erase(std::unique(broken.begin(), broken.end()), broken.end());
  return broken;
}

// The challenge's expectations go last, so that they are told from the answer's by their place.
Scenario with_goal(const Scenario& challenge, Scenario answer) {
  answer.expect = challenge.expect;
  answer.challenge.reset();
  for (const scenario::Step& step : challenge.timeline) {
    if (std::holds_alternative<scenario::Expectation>(step.action)) answer.timeline.push_back(step);
  }
  return answer;
}

// The nodes that it hit. For a fault of links: the fewest nodes that all those links end in.
std::int64_t size_of(const StepPlayed& fault, const scenario::Action& action) {
  if (fault.peers.empty() || std::holds_alternative<scenario::Isolate>(action))
    return std::ssize(fault.nodes);
  if (fault.nodes == fault.peers) return std::ssize(fault.nodes) - 1;
  return std::min(std::ssize(fault.nodes), std::ssize(fault.peers));
}

std::int64_t faults_played(const cluster::Result& result, const std::vector<std::size_t>& added) {
  std::int64_t faults = 0;
  for (const cluster::Happening& happening : result.happenings) {
    const auto* played = audit::fact_in<StepPlayed>(happening.moment);
    if (played == nullptr || !contains(added, played->step)) continue;
    const scenario::Action& action = result.scenario->timeline[played->step].action;
    if (!played->holds && !std::holds_alternative<scenario::Reset>(action)) continue;
    faults += size_of(*played, action);
  }
  return faults;
}

std::vector<std::string> missed_goals(const cluster::Result& result, std::size_t first_goal_step) {
  std::vector<std::string> missed;
  for (const cluster::ExpectationResult& each : result.expectations) {
    const auto* finding = std::get_if<cluster::CheckedFinding>(&each.what);
    const bool is_goal =
        each.step ? *each.step >= first_goal_step : finding == nullptr || finding->expected;
    if (is_goal && !each.ok) missed.push_back(tell_missed_goal(result, each));
  }
  return missed;
}

}  // namespace

std::string_view name_of(Grade::Mark mark) {
  static constexpr auto names =
      std::to_array<std::string_view>({"passed", "failed", "disallowed", "unreadable", "ungraded"});
  return names.at(raw(mark));
}

Grade grade(const Scenario& as_set, Scenario answer, cluster::Listener* listener) {
  // An answer need not say that it is one, and would then not be punctual by default.
  for (const SiteId site : answer.sites()) {
    if (contains(as_set.sites(), site)) answer.at(site).punctual = as_set.at(site).punctual;
  }
  const std::string student = student_of(answer);
  if (student.empty() && !as_set.challenge->vary.empty())
    return {Grade::Mark::disallowed,
            {"This challenge varies by student, and the answer has no name."}};
  const Scenario challenge = set_for(student, as_set);
  if (!student.empty() && answer.seed != challenge.seed)
    return {
        Grade::Mark::disallowed,
        {fmt::format("This is not the variant that was set for {}.", report::printable(student))}};
  const StepChanges steps = step_changes(challenge, answer);
  std::vector<std::string> broken = broken_rules(challenge, answer, steps);
  Scenario judged = with_goal(challenge, answer);
  if (broken.empty()) {  // an allowed change can still take away what the goal names
    for (const scenario::Diagnostic& problem : validate(judged)) {
      if (problem.severity == scenario::Severity::error) broken.push_back(problem.cause);
    }
  }
  if (!broken.empty()) return {Grade::Mark::disallowed, std::move(broken)};

  Grade graded{.result = cluster::Simulation{std::move(judged)}.finish(listener)};
  graded.faults = faults_played(*graded.result, steps.added);
  if (const auto most = challenge.challenge->most_faults; most && graded.faults > *most) {
    graded.mark = Grade::Mark::disallowed;
    graded.reasons = {fmt::format("It has {}, and the limit is {}.",
                                  report::counted(graded.faults, "fault"), *most)};
    return graded;
  }
  graded.reasons = missed_goals(*graded.result, answer.timeline.size());
  if (!graded.reasons.empty()) graded.mark = Grade::Mark::failed;
  return graded;
}

std::vector<std::string> tell_rules(const scenario::Challenge& rules) {
  const auto all = [](const std::vector<std::string>& words) {
    return report::enumerated(words, words.size());
  };
  std::vector<std::string> told{
      rules.may_change.empty() ? "Change no setting."
                               : fmt::format("You may change {}.", all(rules.may_change)),
      rules.may_do.empty() ? "Add no step." : fmt::format("You may add {}.", all(rules.may_do))};
  if (rules.most_faults) {
    told.push_back(fmt::format("Add at most {}. Each node that is hit counts.",
                               report::counted(*rules.most_faults, "fault")));
  }
  return told;
}

}  // namespace highwater::course
