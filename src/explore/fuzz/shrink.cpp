#include "explore/fuzz/shrink.hpp"

#include "explore/fuzz/reductions.hpp"
#include "explore/fuzz/targets.hpp"
#include "run/simulation.hpp"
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

  bool attempt(const Edit& edit) override {
    if ((*should_stop_)()) throw Cancelled{};
    Scenario candidate = best();
    edit(candidate);
    if (candidate == best()) return false;
    // A new warning may mean settings that fail by themselves, whatever the faults.
    const auto problems = scenario::validate(candidate);
    if (has_errors(problems) || problems.size() > scenario::validate(best()).size()) return false;
    std::optional<Discovery> again = reproduce(candidate, best_.symptom, goal_, *should_stop_);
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

// Each attempt on a large cluster is slow, so the topics that play no part go first.
void narrow_down(Trial& trial, const cluster::Result& result, const Symptom& symptom) {
  const auto finding = std::ranges::find_if(result.findings, [&](const audit::Finding& each) {
    return each.kind == symptom.kind && each.permitted_by == symptom.permitted_by;
  });
  if (finding != result.findings.end() && finding->partition)
    keep_only_topic(trial, result.layout->partition_name(*finding->partition).topic);
}

void reduce(Trial& trial, const Symptom& symptom, Settings settings,
            const ShouldStop& should_stop) {
  if (symptom.kind) {
    Stoppable listener{should_stop};
    const cluster::Result result = cluster::Simulation{trial.best()}.finish(&listener);
    trial.attempt([&](Scenario& copy) { copy.timeline = steps_as_played(result); });
    narrow_down(trial, result, symptom);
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

// What is confirmed is what the user will get: the text, read back.
Discovery confirm(const Scenario& shrunk, const Discovery& found, const Goal& goal,
                  const ShouldStop& should_stop) {
  const scenario::Reading reading = scenario::read(scenario::write(shrunk), "a finding");
  HW_ASSERT(reading.scenario.has_value());
  std::optional<Discovery> confirmed =
      reproduce(*reading.scenario, found.symptom, goal, should_stop);
  if (confirmed) {
    confirmed->is_shrunk = true;
    return std::move(*confirmed);
  }
  if (!found.symptom.kind) return found;
  return discover_assertion(found.scenario, "a finding did not repeat from its scenario");
}

}  // namespace

Discovery shrink(const Discovery& found, const Goal& goal, Settings settings,
                 const ShouldStop& should_stop) {
  Shrinking shrinking{found, goal, should_stop};
  try {
    reduce(shrinking, found.symptom, settings, should_stop);
    return confirm(shrinking.best(), found, goal, should_stop);
  } catch (const Cancelled&) {
    return shrinking.discovery();
  }
}

}  // namespace highwater::explore
