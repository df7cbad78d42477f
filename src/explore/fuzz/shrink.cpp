#include "explore/fuzz/shrink.hpp"

#include "explore/fuzz/prevention.hpp"
#include "explore/fuzz/reductions.hpp"
#include "explore/fuzz/targets.hpp"
#include "run/bug_finder.hpp"
#include "run/simulation.hpp"
#include "run/variations.hpp"
#include "scenario/json/write.hpp"
#include "scenario/load/read.hpp"
#include "scenario/validate/validate.hpp"

namespace highwater::explore {
namespace {

using scenario::Scenario;

constexpr int most_shrinking_rounds = 4;

class Shrinking final : public Trial {
 public:
  Shrinking(Discovery found, const Goal& goal, const ShouldStop& should_stop)
      : best_(std::move(found)), goal_(goal), should_stop_(&should_stop) {}

  [[nodiscard]] const Discovery& discovery() const { return best_; }
  [[nodiscard]] const Scenario& best() const override { return best_.scenario; }

  // A violation must not turn into another bug's on the way. So it has to go on yielding to the fix
  // that it is named after, or go on surviving every fix.
  void note_cause(const cluster::Result& result) {
    if (!best_.symptom.is_violation()) return;
    const auto& bug = best_.known_bug;
    fixes_ = bug && bug->is_enough ? std::vector{bug->fix} : cluster::missing_fixes(best());
    survives_fixes_ = survives_fixes(result);
  }

  bool attempt(const Edit& edit) override {
    if ((*should_stop_)()) throw Cancelled{};
    Scenario candidate = best();
    edit(candidate);
    if (candidate == best()) return false;
    // A new warning may mean settings that fail by themselves, whatever the faults.
    const auto problems = scenario::validate(candidate);
    if (has_errors(problems) || problems.size() > scenario::validate(best()).size()) return false;
    return take_if_same(candidate);
  }

  bool take_if_same(const Scenario& candidate) {
    try {
      Stoppable listener{*should_stop_};
      const cluster::Result result = cluster::Simulation{candidate}.finish(&listener);
      if (!shows(result, best_.symptom, goal_) || survives_fixes(result) != survives_fixes_)
        return false;
      best_.scenario = as_finding(result, best_.symptom);
    } catch (const std::exception& bug) {
      if (best_.symptom.assertion != bug.what()) return false;
      best_.scenario = candidate;
    }
    return true;
  }

 private:
  [[nodiscard]] bool survives_fixes(const cluster::Result& result) const {
    const audit::Finding* finding = finding_with(result, best_.symptom, goal_);
    Stoppable listener{*should_stop_};
    return !fixes_.empty() && finding != nullptr &&
           cluster::BugFinder{result, &listener}.survives(*finding, fixes_);
  }

  Discovery best_;
  Goal goal_;
  const ShouldStop* should_stop_;
  std::vector<Fix> fixes_;
  bool survives_fixes_ = false;
};

// The steps that did something, at the times they did it, on the nodes that they hit. Steps in that
// form do not depend on each other, or on who leads.
std::vector<scenario::Step> steps_as_played(const cluster::Result& result) {
  std::vector<scenario::Step> steps;
  for (const cluster::Happening& happening : result.happenings) {
    const auto* played = audit::fact_in<StepPlayed>(happening.moment);
    if (played == nullptr || played->released) continue;
    const scenario::Step& written = result.scenario->timeline[played->step];
    scenario::Step step{.at = happening.moment.at.time_since_epoch(),
                        .action = written.action,
                        .lasts = written.lasts,
                        .cluster = written.cluster};
    const std::vector<scenario::Selectors*> lists = selectors_in(step.action);
    for (std::size_t index = 0; index < lists.size(); ++index) {
      const auto depends_on_state = [](const scenario::Selector& each) {
        using enum scenario::Selector::Kind;
        return each.kind == active_controller || each.kind == leader || each.kind == followers ||
               each.kind == down;
      };
      if (std::ranges::none_of(*lists[index], depends_on_state)) continue;
      *lists[index] = selectors_for(*result.layout, index == 0 ? played->nodes : played->peers);
    }
    steps.push_back(std::move(step));
  }
  return steps;
}

void reduce(Shrinking& trial, Settings settings, const ShouldStop& should_stop) {
  if (const Symptom symptom = trial.discovery().symptom; symptom.kind) {
    Stoppable listener{should_stop};
    const cluster::Result result = cluster::Simulation{trial.best()}.finish(&listener);
    trial.note_cause(result);
    trial.attempt([&](Scenario& copy) { copy.timeline = steps_as_played(result); });
    // Each attempt on a large cluster is slow, so the topics that play no part go first.
    if (!symptom.topic.empty() && trial.best().topics.size() > 2 && trial.best().mirrors.empty())
      trial.attempt([&](Scenario& copy) { copy = cluster::with_only_topic(copy, symptom.topic); });
  }
  for (int round = 0; round < most_shrinking_rounds; ++round) {
    const Scenario before = trial.best();
    drop_steps(trial);
    simplify_steps(trial);
    reduce_cluster(trial);
    if (settings == Settings::drawn) drop_settings(trial);
    tidy_times(trial);
    if (trial.best() == before) return;
  }
}

// A smaller scenario can show what a larger one left in doubt. If it leaves in doubt what that one
// showed, it is no good.
bool name_again(Discovery& shrunk, const Goal& goal, const ShouldStop& should_stop) {
  Stoppable listener{should_stop};
  const cluster::Result result = cluster::Simulation{shrunk.scenario}.finish(&listener);
  const auto bug =
      cluster::BugFinder{result, &listener}.name(*finding_with(result, shrunk.symptom, goal));
  if (shrunk.known_bug && (!bug || bug->fix != shrunk.known_bug->fix)) return false;
  shrunk.known_bug = bug;
  return true;
}

// What is checked is what the user will get: the text, read back.
Discovery finish(Shrinking& shrinking, const Discovery& found, const Goal& goal,
                 const ShouldStop& should_stop) {
  const scenario::Reading reading = scenario::read(scenario::write(shrinking.best()), "a finding");
  HW_ASSERT(reading.scenario.has_value());
  if (!shrinking.take_if_same(*reading.scenario)) {
    return found.symptom.kind
               ? discover_assertion(found.scenario, "a finding did not repeat from its scenario")
               : found;
  }
  Discovery shrunk = shrinking.discovery();
  if (shrunk.symptom.is_violation() && !name_again(shrunk, goal, should_stop)) shrunk = found;
  shrunk.is_shrunk = true;
  return shrunk;
}

// A remedy may need the brokers that shrinking has taken away.
void add_remedies(Discovery& shrunk, const Discovery& found, const Goal& goal,
                  const ShouldStop& should_stop) {
  Scenario roomy = cluster::with_placement(shrunk.scenario);
  for (const SiteId site : roomy.sites()) {
    scenario::Cluster& own = roomy.at(site);
    for (const scenario::Server& broker : found.scenario.at(site).brokers) {
      const bool lacks_it = std::ranges::count(own.brokers, broker.id, &scenario::Server::id) == 0;
      if (lacks_it && !own.combined()) own.brokers.push_back(broker);
    }
  }
  shrunk.remedies = find_remedies(roomy, shrunk.symptom, goal, should_stop);
}

}  // namespace

Discovery shrink(const Discovery& found, const Goal& goal, Settings settings,
                 const ShouldStop& should_stop) {
  Shrinking shrinking{found, goal, should_stop};
  std::optional<Discovery> shrunk;
  try {
    reduce(shrinking, settings, should_stop);
    shrunk = finish(shrinking, found, goal, should_stop);
    if (shrunk->symptom.kind && !shrunk->known_bug) add_remedies(*shrunk, found, goal, should_stop);
  } catch (const Cancelled&) {
    return shrunk.value_or(shrinking.discovery());
  }
  return std::move(*shrunk);
}

}  // namespace highwater::explore
