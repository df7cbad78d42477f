#include "explore/fuzz/starts.hpp"

#include <map>

#include "explore/fuzz/swarm.hpp"
#include "explore/fuzz/targets.hpp"
#include "explore/fuzz/users_scenario.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/json/write.hpp"
#include "scenario/validate/validate.hpp"

namespace highwater::explore {
namespace {

constexpr int attempts_to_fit = 200;

// A drawn topic has its shape written out, so a new default would otherwise pass it by.
void follow_defaults(scenario::Scenario& scenario) {
  for (scenario::Topic& topic : scenario.topics) {
    auto* spread = std::get_if<scenario::Spread>(&topic.layout);
    for (const auto& [key, value] : scenario.cluster.config) {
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
scenario::Scenario draw_fitting(const scenario::Overrides& overrides, Dice& dice) {
  const scenario::Scenario base = base_for(overrides);
  if (overrides.set.empty()) return draw_scenario(dice, base);
  scenario::Reading reading;
  for (int attempt = 0; attempt < attempts_to_fit; ++attempt) {
    reading = with_overrides(draw_scenario(dice, base), overrides);
    if (reading.scenario) return without_expectations(std::move(*reading.scenario));
  }

  throw UnfitOverrides(
      "no drawn cluster, of 2 to 5 brokers, can take these flags. For one of them: " +
      first_error(reading.diagnostics)->cause);
}

// For each producer, early enough that the kernel has not yet written its records back. A time
// serves every producer that is writing then.
std::vector<Duration> midsts_of_writes(const scenario::Scenario& scenario) {
  std::vector<Duration> times;
  for (const scenario::Producer& producer : scenario.producers) {
    const Duration from = std::min(producer.from, scenario.duration);
    const Duration until = std::clamp(producer.until.value_or(forever), from, scenario.duration);
    if (std::ranges::any_of(times, [&](Duration at) { return from < at && at < until; })) continue;
    times.push_back(from + std::min<Duration>((until - from) / 2, 20s));
  }
  // A group writes its commits throughout.
  if (times.empty()) times.push_back(std::min<Duration>(scenario.duration / 2, 20s));
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

}  // namespace

scenario::Scenario draw_start(const Plan& plan, Dice& dice) {
  scenario::Scenario scenario = plan.scenario ? *plan.scenario : draw_fitting(plan.overrides, dice);
  scenario.seed = static_cast<std::uint64_t>(dice.between(1, 999'999));
  if (has_own_faults(scenario) && dice.percent(50)) return without_faults(std::move(scenario));
  return scenario;
}

std::vector<std::vector<NodeId>> zones_of(const cluster::Layout& layout) {
  const std::vector<NodeId> servers = layout.nodes_where(
      [](const auto& node) { return node.kind == cluster::NodeKind::server && !node.added; });
  std::map<RackId, std::vector<NodeId>> racks;
  for (const NodeId node : servers) {
    if (const std::optional<RackId> rack = layout.node(node).rack) racks[*rack].push_back(node);
  }
  std::vector<std::vector<NodeId>> zones;
  for (auto& [rack, nodes] : racks) {
    if (nodes.size() > 1) zones.push_back(std::move(nodes));
  }
  for (const NodeId node : servers) zones.push_back({node});
  return zones;
}

std::vector<ZoneLoss> zone_losses(const Plan& plan) {
  std::vector<ZoneLoss> losses;
  if (!plan.scenario) return losses;
  const cluster::Layout layout{*plan.scenario};
  const std::vector<Duration> times = midsts_of_writes(*plan.scenario);
  for (const std::vector<NodeId>& zone : zones_of(layout)) {
    const scenario::Selectors nodes = selectors_for(layout, zone);
    for (const Duration at : times)
      losses.push_back({{{.at = at, .action = scenario::PowerOff{nodes}}}});
    const scenario::Step wipe{.at = plan.scenario->duration, .action = scenario::Wipe{nodes}};
    losses.push_back({{wipe}});
    std::vector<NodeId> others =
        layout.nodes_where([](const auto& node) { return node.broker && !node.added; });
    if (std::erase_if(others, [&](NodeId node) { return contains(zone, node); }) == 0 ||
        others.empty())
      continue;
    losses.push_back(
        {{{.at = times.front(), .action = scenario::Stop{selectors_for(layout, others)}}, wipe}});
  }
  const std::size_t count = has_own_faults(*plan.scenario) ? losses.size() : 0;
  for (std::size_t index = 0; index < count; ++index) losses.push_back({losses[index].steps, true});
  return losses;
}

}  // namespace highwater::explore
