#include "explore/fuzz/prevention.hpp"

#include <algorithm>

#include "explore/fuzz/drills.hpp"
#include "run/simulation.hpp"
#include "run/variations.hpp"
#include "scenario/validate/validate.hpp"

namespace highwater::explore {
namespace {

using scenario::Scenario;

constexpr int timings_per_remedy = 6;

cluster::Result play(const Scenario& scenario, const ShouldStop& should_stop) {
  if (should_stop()) throw Cancelled{};
  Stoppable listener{should_stop};
  return cluster::Simulation{scenario}.finish(&listener);
}

// A cluster that cannot be written loses nothing either, and is no remedy.
bool is_sound(const Scenario& scenario, const audit::RecordCounts& before,
              const ShouldStop& should_stop) {
  if (has_errors(validate(scenario))) return false;
  for (int timing = 0; timing < timings_per_remedy; ++timing) {
    const cluster::Result result = play(cluster::with_timing(scenario, timing), should_stop);
    const audit::RecordCounts& after = result.records;
    const bool still_harms = before.lost + before.committed_lost == 0 &&
                             after.skipped + after.duplicated + after.reordered > 0;
    if (!result.findings.empty() || !result.settled || still_harms ||
        (before.acked > 0 && after.acked == 0))
      return false;
  }
  return true;
}

bool passes_drills(Scenario scenario, const Symptom& symptom, const Goal& goal,
                   const ShouldStop& should_stop) {
  if (!symptom.permitted_by || scenario.topics.empty() || scenario.names_clusters()) return true;
  scenario.timeline.clear();
  scenario.duration = Scenario{}.duration;
  return std::ranges::none_of(drills_on_first_partition(scenario, false), [&](const Steps& steps) {
    scenario.timeline = steps;
    return shows(play(scenario, should_stop), symptom, goal);
  });
}

}  // namespace

std::vector<Remedy> find_remedies(const Scenario& given, const Symptom& symptom, const Goal& goal,
                                  const ShouldStop& should_stop) {
  const Scenario scenario = cluster::with_placement(given);
  const audit::RecordCounts before = play(scenario, should_stop).records;
  const auto works = [&](const std::vector<Remedy>& remedies) {
    const Scenario changed = with_remedies(scenario, remedies);
    return is_sound(changed, before, should_stop) &&
           (!goal.one_zone || passes_drills(changed, symptom, goal, should_stop));
  };
  // Each is added in turn until they are enough, and then those that did nothing are taken away.
  std::vector<Remedy> remedies;
  const bool is_enough = std::ranges::any_of(remedy_names, [&](const auto& row) {
    remedies.push_back(row.value);
    if (!has_errors(validate(with_remedies(scenario, remedies)))) return works(remedies);
    remedies.pop_back();
    return false;
  });
  if (!is_enough) return {};
  for (auto index = std::ssize(remedies) - 1; index >= 0; --index) {
    std::vector<Remedy> fewer = remedies;
    fewer.erase(fewer.begin() + index);
    if (works(fewer)) remedies = std::move(fewer);
  }
  return remedies;
}

}  // namespace highwater::explore
