#include "explore/fuzz/starts.hpp"

#include "explore/fuzz/life_cycle.hpp"
#include "explore/fuzz/swarm.hpp"
#include "explore/fuzz/swarm_pair.hpp"
#include "explore/fuzz/users_scenario.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/json/write.hpp"
#include "scenario/sites.hpp"
#include "scenario/validate/validate.hpp"

namespace highwater::explore {
namespace {

constexpr int attempts_to_fit = 200;

// A drawn topic has its shape written out, so a new default would otherwise pass it by.
void follow_defaults(scenario::Scenario& scenario) {
  for (scenario::Topic& topic : scenario.topics) {
    auto* spread = std::get_if<scenario::Spread>(&topic.layout);
    for (const auto& [key, value] : scenario.at(scenario::site_of(scenario, topic.name)).config) {
      if (spread == nullptr) break;
      if (key == keys::num_partitions) spread->partitions = std::stoi(value);
      if (key == keys::default_replication_factor) spread->replication_factor = std::stoi(value);
    }
  }
}

scenario::Reading with_overrides(const scenario::Scenario& drawn,
                                 const scenario::Overrides& overrides) {
  scenario::Reading reading = scenario::read(scenario::write(drawn), "a drawn cluster", overrides);
  if (!reading.scenario) return reading;
  follow_defaults(*reading.scenario);
  reading.diagnostics = scenario::validate(*reading.scenario);
  if (reading.scenario->producers.empty())
    reading.diagnostics.push_back({.cause = "it has no producer"});
  if (has_errors(reading.diagnostics)) reading.scenario.reset();
  return reading;
}

// An empty scenario of the release, the mode and the fixes that the flags ask for.
scenario::Scenario base_for(scenario::Overrides overrides) {
  std::erase_if(overrides.set, [](const std::string& each) {
    return !each.starts_with("/kafka") && !each.starts_with("/with") &&
           !each.starts_with("/cluster/mode");
  });
  scenario::Reading reading = scenario::read("{}", "a drawn cluster", overrides);
  if (!reading.scenario) throw UnfitOverrides(first_error(reading.diagnostics)->cause);
  return std::move(*reading.scenario);
}

// An override may clash with one drawn cluster and suit the next: five replicas need five brokers.
scenario::Scenario draw_fitting(const Plan& plan, FaultKinds kinds, Workloads workloads,
                                Dice& dice) {
  const scenario::Overrides& overrides = plan.overrides;
  const scenario::Scenario base = base_for(overrides);
  const auto draw = [&] {
    if (plan.draws_two_clusters) return draw_pair(dice, base);
    scenario::Scenario drawn = draw_scenario(dice, base, workloads);
    if ((kinds & life_cycle_kinds()).any()) draw_life(dice, drawn);
    return drawn;
  };
  if (overrides.set.empty() && !plan.draws_two_clusters) return draw();
  scenario::Reading reading;
  for (int attempt = 0; attempt < attempts_to_fit; ++attempt) {
    reading = with_overrides(draw(), overrides);
    if (reading.scenario) return without_expectations(std::move(*reading.scenario));
  }

  throw UnfitOverrides(
      "no drawn cluster, of 2 to 5 brokers, can take these flags. For one of them: " +
      first_error(reading.diagnostics)->cause);
}

}  // namespace

scenario::Scenario draw_start(const Plan& plan, std::size_t subject, Dice& dice, FaultKinds kinds,
                              Workloads workloads) {
  scenario::Scenario scenario =
      plan.scenario ? plan.subject(subject) : draw_fitting(plan, kinds, workloads, dice);
  scenario.seed = static_cast<std::uint64_t>(dice.between(1, 999'999));
  if (has_own_faults(scenario) && dice.percent(50)) return without_faults(std::move(scenario));
  return scenario;
}

}  // namespace highwater::explore
