#include "scenario/load/edit.hpp"

#include <utility>

#include "scenario/json/write.hpp"

namespace highwater::scenario {

Reading edited(const Scenario& scenario, const Overrides& overrides) {
  return read(write(scenario), "", overrides);
}

Scenario without_checks(Scenario scenario) {
  scenario.expect = {};
  std::vector<Step> steps = std::exchange(scenario.timeline, {});
  for (std::size_t index = 0; index < steps.size(); ++index) {
    if (std::holds_alternative<Expectation>(steps[index].action)) {
      const bool is_awaited = index + 1 < steps.size() && !steps[index + 1].at;
      if (!is_awaited) continue;
      steps[index].action = Describe{};
    }
    scenario.timeline.push_back(std::move(steps[index]));
  }
  return scenario;
}

void erase_step(Scenario& scenario, std::size_t index) {
  std::vector<Step>& steps = scenario.timeline;
  if (index + 1 < steps.size() && !steps[index + 1].at) steps[index + 1].at = steps[index].at;
  steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(index));
}

void forget_steps_from(Scenario& scenario, Duration from) {
  Duration armed{};  // at the earliest
  for (Step& step : std::exchange(scenario.timeline, {})) {
    armed = step.at.value_or(armed);
    if (armed < from || (step.at && std::holds_alternative<Expectation>(step.action)))
      scenario.timeline.push_back(std::move(step));
  }
}

}  // namespace highwater::scenario
