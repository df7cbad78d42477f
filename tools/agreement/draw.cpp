#include "tools/agreement/draw.hpp"

#include <algorithm>

#include "explore/fuzz/branch.hpp"
#include "explore/fuzz/swarm.hpp"

namespace highwater::agreement {
namespace {

using std::chrono::seconds;

explore::FaultKinds playable_kinds(const Release& release) {
  using enum explore::FaultKind;
  explore::FaultKinds kinds;
  for (const auto kind :
       {stop, crash, power_off, wipe, pause, cut, isolate, start, resume, heal, produce})
    kinds.set(raw(kind));
  // The harness's admin client speaks to no older broker.
  for (const auto kind : {elect, list_offsets}) kinds.set(raw(kind), release.reaches("2.1"));
  return kinds;
}

// A real machine has the hardware that it has.
void use_default_hardware(scenario::Cluster& cluster) {
  const scenario::Cluster standard;
  cluster.network = standard.network;
  cluster.disk = standard.disk;
  cluster.startup_time = standard.startup_time;
  cluster.punctual = standard.punctual;
}

// Whole seconds, and no two steps in the same one.
void coarsen(scenario::Scenario& scenario) {
  std::ranges::stable_sort(scenario.timeline, {}, &scenario::Step::at);
  Duration previous{};
  for (scenario::Step& step : scenario.timeline) {
    previous = std::max<Duration>(std::chrono::ceil<seconds>(*step.at), previous + 1s);
    step.at = previous;
    if (step.lasts) step.lasts = std::chrono::ceil<seconds>(*step.lasts);
    auto* power_off = std::get_if<scenario::PowerOff>(&step.action);
    if (power_off != nullptr && power_off->lose.kind == scenario::Lose::Kind::random)
      power_off->lose = {};
  }
  std::erase_if(scenario.timeline, [&](const auto& step) { return step.at >= scenario.duration; });
}

bool is_wanted(const scenario::Scenario& scenario, std::optional<bool> has_group) {
  const bool has_member = std::ranges::any_of(
      scenario.consumers, [](const scenario::Consumer& each) { return each.commit.has_value(); });
  const bool shares_machines = scenario.cluster.uses_zookeeper() && scenario.cluster.combined();
  return has_group.value_or(has_member) == has_member && !shares_machines;
}

}  // namespace

scenario::Scenario draw_coarse(std::uint64_t seed, const scenario::Scenario& base,
                               std::optional<bool> has_group) {
  explore::Dice dice{sim::Random{seed}};
  scenario::Scenario start = explore::draw_scenario(dice, base);
  while (!is_wanted(start, has_group)) start = explore::draw_scenario(dice, base);
  use_default_hardware(start.cluster);
  const explore::ShouldStop never = [] { return false; };
  explore::Branch branch{std::move(start), dice, playable_kinds(base.kafka), {}, never};
  explore::Tally tally;
  scenario::Scenario drawn = *branch.play([](const auto&, auto) {}, tally).scenario;
  drawn.name = "drawn-" + std::to_string(seed);
  coarsen(drawn);
  return drawn;
}

}  // namespace highwater::agreement
