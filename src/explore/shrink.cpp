#include "explore/shrink.hpp"

#include "cluster/simulation.hpp"
#include "explore/reductions.hpp"
#include "explore/targets.hpp"
#include "scenario/read.hpp"
#include "scenario/validate.hpp"
#include "scenario/write.hpp"

namespace highwater::explore {
namespace {

using scenario::Scenario;

constexpr int most_shrinking_rounds = 4;

class Shrinking final : public Trial {
 public:
  Shrinking(Discovery found, const Goal& goal, const ShouldStop& should_stop)
      : best_(std::move(found)), goal_(goal), should_stop_(&should_stop) {}

  [[nodiscard]] const Scenario& best() const override { return best_.scenario; }

  bool attempt(const Edit& edit) override {
    if ((*should_stop_)()) return false;
    Scenario candidate = best();
    edit(candidate);
    if (candidate == best()) return false;
    // A new warning may mean settings that fail by themselves, whatever the faults.
    const auto problems = scenario::validate(candidate);
    if (has_errors(problems) || problems.size() > scenario::validate(best()).size()) return false;
    std::optional<Discovery> again = reproduce(candidate, best_.symptom, goal_);
    if (again) best_ = std::move(*again);
    return again.has_value();
  }

 private:
  Discovery best_;
  Goal goal_;
  const ShouldStop* should_stop_;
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
                        .lasts = written.lasts};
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

void reduce(Trial& trial, const Symptom& symptom, Settings settings) {
  if (symptom.kind) {
    const cluster::Result result = cluster::Simulation{trial.best()}.finish();
    trial.attempt([&](Scenario& copy) { copy.timeline = steps_as_played(result); });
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

}  // namespace

Discovery shrink(const Discovery& found, const Goal& goal, Settings settings,
                 const ShouldStop& should_stop) {
  Shrinking shrinking{found, goal, should_stop};
  reduce(shrinking, found.symptom, settings);
  // What is confirmed is what the user will get: the text, read back.
  const scenario::Reading reading = scenario::read(scenario::write(shrinking.best()), "a finding");
  HW_ASSERT(reading.scenario.has_value());
  std::optional<Discovery> confirmed = reproduce(*reading.scenario, found.symptom, goal);
  if (confirmed) return std::move(*confirmed);
  if (!found.symptom.kind) return found;
  return discover_assertion(found.scenario, "a finding did not repeat from its scenario");
}

}  // namespace highwater::explore
