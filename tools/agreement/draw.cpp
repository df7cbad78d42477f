#include "tools/agreement/draw.hpp"

#include <algorithm>

#include "explore/fuzz/branch.hpp"
#include "explore/fuzz/swarm.hpp"

namespace highwater::agreement {
namespace {

using std::chrono::seconds;

explore::FaultKinds playable_kinds() {
  using enum explore::FaultKind;
  explore::FaultKinds kinds;
  for (const auto kind : {stop, crash, power_off, wipe, pause, cut, isolate, elect, start, resume,
                          heal, produce, list_offsets})
    kinds.set(raw(kind));
  return kinds;
}

// A real machine has the hardware that it has.
void use_default_hardware(scenario::Cluster& cluster) {
  const scenario::Cluster standard;
  cluster.network = standard.network;
  cluster.disk = standard.disk;
  cluster.startup_time = standard.startup_time;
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

}  // namespace

scenario::Scenario draw_coarse(std::uint64_t seed) {
  explore::Dice dice{sim::Random{seed}};
  scenario::Scenario start = explore::draw_scenario(dice);
  use_default_hardware(start.cluster);
  const explore::ShouldStop never = [] { return false; };
  explore::Branch branch{std::move(start), dice, playable_kinds(), {}, never};
  explore::Tally tally;
  scenario::Scenario drawn = *branch.play([](const auto&, auto) {}, tally).scenario;
  drawn.name = "drawn-" + std::to_string(seed);
  coarsen(drawn);
  return drawn;
}

}  // namespace highwater::agreement
