#include "run/bug_finder.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "run/cluster.hpp"
#include "run/simulation.hpp"
#include "run/variations.hpp"

namespace highwater::cluster {
namespace {

// A fix that only disturbs a race is as likely to bring the violation on as to prevent it. It
// prevents this many, and brings on none, less than once in a hundred times.
constexpr int failures_needed = 8;
constexpr int most_timings = 96;
constexpr Duration hasty_settling = 90s;

std::vector<Fix> fixes_without(std::vector<Fix> fixes, std::span<const Fix> removed) {
  std::erase_if(fixes, [&](Fix fix) {
    return contains(removed, fix) || contains(removed, info_of(fix).builds_on);
  });
  return fixes;
}

std::vector<Fix> fixes_with(std::vector<Fix> fixes, Fix added) {
  fixes.insert(std::ranges::upper_bound(fixes, added), added);
  return fixes;
}

// Offers `take` each fix, in order, that `has_it` by itself, until that returns something. Most
// fixes change nothing, so it asks of halves first.
template <class HasIt, class Take>
auto bisect(std::span<const Fix> fixes, HasIt has_it, Take take) -> decltype(take(Fix{})) {
  if (fixes.empty() || !has_it(fixes)) return std::nullopt;
  if (fixes.size() == 1) return take(fixes.front());
  if (auto found = bisect(fixes.first(fixes.size() / 2), has_it, take)) return found;
  return bisect(fixes.subspan(fixes.size() / 2), has_it, take);
}

// A run's digest at each event worth telling. Two runs share these until they part.
using Course = std::vector<std::uint64_t>;

Course course_of(scenario::Scenario scenario, Listener* listener) {
  scenario.experiment.longest_settling = hasty_settling;
  struct Recorder final : TickListener {
    using TickListener::TickListener;
    void hear(const Observation& observation, const Cluster& cluster) override {
      if (!is_routine(observation.fact)) course.push_back(cluster.nodes.world().digest());
    }
    Course course;
  } recorder{listener};
  Simulation{std::move(scenario)}.finish(&recorder);
  return std::move(recorder.course);
}

}  // namespace

BugFinder::BugFinder(const Result& result, Listener* listener)
    : result_(&result), listener_(listener), missing_(missing_fixes(*result.scenario)) {
  outcomes_.emplace(std::pair{Fixes{}, 0}, outcome_of(result));
}

BugFinder::Violation BugFinder::violation_of(const Result& result, const audit::Finding& finding) {
  return {finding.kind, finding.partition ? result.layout->name_of(*finding.partition) : ""};
}

BugFinder::Outcome BugFinder::outcome_of(const Result& result) {
  Outcome outcome{result.digest};
  for (const audit::Finding& finding : result.findings) {
    if (!finding.permitted_by) outcome.violations.insert(violation_of(result, finding));
  }
  return outcome;
}

const BugFinder::Outcome& BugFinder::play(const Fixes& fixes, int timing, bool is_hasty) {
  const auto known = outcomes_.find({fixes, timing});
  if (known != outcomes_.end() && (is_hasty || !known->second.is_presumed)) return known->second;
  scenario::Scenario scenario = with_fixes(with_timing(*result_->scenario, timing), fixes);
  if (is_hasty) scenario.experiment.longest_settling = hasty_settling;
  TickListener ticking{listener_};
  Simulation simulation{std::move(scenario)};
  ticking.tick(simulation.cluster());
  const Result result = simulation.finish(&ticking);
  Outcome& outcome = outcomes_[{fixes, timing}] = outcome_of(result);
  outcome.is_presumed = is_hasty && !result.settled;
  return outcome;
}

bool BugFinder::shows(const Violation& violation, const Fixes& fixes, int timing) {
  return play(fixes, timing, false).violations.contains(violation);
}

bool BugFinder::seems_to_show(const Violation& violation, const Fixes& fixes, int timing) {
  return play(fixes, timing, hasty_).violations.contains(violation);
}

bool BugFinder::survives(const audit::Finding& finding, const std::vector<Fix>& fixes) {
  return shows(violation_of(*result_, finding), fixes);
}

// These are the two tests by which a fix can come to name a bug.
bool BugFinder::may_be(const audit::Finding& finding, Fix fix) {
  const Violation violation = violation_of(*result_, finding);
  if (!contains(missing_, fix) || shows(violation, {fix})) return false;
  hasty_ = !result_->settled;
  return test(violation, fix, {}) || test(violation, fix, fixes_without(missing_, {&fix, 1}));
}

// Plays each timing with and without the fix.
std::optional<BugFinder::Proof> BugFinder::test(const Violation& violation, Fix fix,
                                                const Fixes& others) {
  const Fixes fixed = fixes_with(others, fix);
  if (shows(violation, fixed) || !shows(violation, others)) return std::nullopt;
  std::set<std::uint64_t> failures;
  for (int timing = 0; timing < most_timings; ++timing) {
    const bool is_slow = play(fixed, timing, hasty_).is_presumed;
    if (shows(violation, fixed, timing)) return std::nullopt;
    const Outcome& unfixed = play(others, timing, hasty_ && !is_slow);
    if (unfixed.violations.contains(violation)) failures.insert(unfixed.digest);
    if (std::ssize(failures) < failures_needed) continue;
    return Proof{{.fix = fix,
                  .timings = timing + 1,
                  .failures = failures_needed,
                  .is_enough = !shows(violation, {fix})},
                 others,
                 violation.second};
  }
  return std::nullopt;
}

// With every other fix on, no other known bug can blur the test.
std::optional<BugFinder::Proof> BugFinder::find_needed(const Violation& violation) {
  if (shows(violation, missing_)) return std::nullopt;
  std::optional<Proof> first;
  const std::optional<Proof> enough = bisect(
      missing_,
      [&](std::span<const Fix> off) {
        return seems_to_show(violation, fixes_without(missing_, off));
      },
      [&](Fix fix) {
        std::optional<Proof> proof = test(violation, fix, fixes_without(missing_, {&fix, 1}));
        if (!first) first = proof;
        return proof && proof->bug.is_enough ? proof : std::nullopt;
      });
  return enough ? enough : first;
}

// Where several fixes would each do, none is needed. One that changes the run early may merely take
// it elsewhere, so those come first that leave it alone for longest.
std::optional<BugFinder::Proof> BugFinder::find_sufficient(const Violation& violation) {
  Fixes cures;
  bisect(
      missing_,
      [&](std::span<const Fix> on) { return !seems_to_show(violation, {on.begin(), on.end()}); },
      [&](Fix fix) -> std::optional<Proof> {
        cures.push_back(fix);
        return std::nullopt;
      });
  if (cures.size() > 1) {
    const Course own = course_of(*result_->scenario, listener_);
    std::map<Fix, std::ptrdiff_t> shared;
    for (const Fix fix : cures) {
      const Course fixed = course_of(with_fixes(*result_->scenario, {&fix, 1}), listener_);
      shared[fix] = std::ranges::mismatch(own, fixed).in1 - own.begin();
    }
    std::ranges::stable_sort(cures, std::greater{}, [&](Fix fix) { return shared.at(fix); });
  }
  for (const Fix fix : cures) {
    if (std::optional<Proof> proof = test(violation, fix, {})) return proof;
  }
  return std::nullopt;
}

// One cause often makes several findings of one partition, and some of them in fewer timings.
std::optional<KnownBug> BugFinder::apply(const Proof& proof, const Violation& violation) {
  const Fixes fixed = fixes_with(proof.others, proof.bug.fix);
  KnownBug bug = proof.bug;
  bug.failures = 0;
  for (int timing = 0; timing < bug.timings; ++timing) {
    if (shows(violation, fixed, timing)) return std::nullopt;
    bug.failures += static_cast<int>(seems_to_show(violation, proof.others, timing));
  }
  const bool is_cured =
      shows(violation, proof.others) && !(bug.is_enough && shows(violation, {bug.fix}));
  const bool is_beyond_luck =
      violation.second == proof.partition || bug.failures >= failures_needed;
  return is_cured && is_beyond_luck ? std::optional{bug} : std::nullopt;
}

std::optional<BugFinder::Proof> BugFinder::find(const Violation& violation) {
  std::optional<Proof> needed = find_needed(violation);
  if (needed && needed->bug.is_enough) return needed;
  const std::optional<Proof> sufficient = find_sufficient(violation);
  return sufficient ? sufficient : needed;
}

std::optional<KnownBug> BugFinder::name(const audit::Finding& finding) {
  // Recorded requests would not adapt to a fix, so a rerun proves nothing.
  if (result_->scenario->recording) return std::nullopt;
  const Violation violation = violation_of(*result_, finding);
  for (const Proof& proof : proofs_) {
    if (const std::optional<KnownBug> bug = apply(proof, violation)) return bug;
  }
  hasty_ = !result_->settled;
  std::optional<Proof> proof = find(violation);
  if (!proof && std::exchange(hasty_, false)) proof = find(violation);
  if (!proof) return std::nullopt;
  return proofs_.emplace_back(std::move(*proof)).bug;
}

void name_bugs(Result& result, Listener* listener) {
  std::vector<std::size_t> order(result.findings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, audit::is_graver,
                           [&](std::size_t index) -> auto& { return result.findings[index]; });
  BugFinder finder{result, listener};
  std::vector<std::optional<KnownBug>> bugs(order.size());
  for (const std::size_t index : order) {
    const audit::Finding& finding = result.findings[index];
    if (finding.permitted_by) break;
    bugs[index] = finder.name(finding);
  }
  result.known_bugs = std::move(bugs);
}

}  // namespace highwater::cluster
