#include "tools/agreement/draw.hpp"

#include <algorithm>
#include <stdexcept>

#include "explore/fuzz/branch.hpp"
#include "explore/fuzz/life_cycle.hpp"
#include "explore/fuzz/swarm.hpp"
#include "explore/fuzz/swarm_pair.hpp"
#include "kafka/config/keys.hpp"

namespace highwater::agreement {
namespace {

using std::chrono::seconds;

explore::FaultKinds all_of(std::initializer_list<explore::FaultKind> listed) {
  explore::FaultKinds kinds;
  for (const auto kind : listed) kinds.set(raw(kind));
  return kinds;
}

// A scenario has at least one step of these.
explore::FaultKinds own_kinds(Subject subject) {
  using enum explore::FaultKind;
  switch (subject) {
    case Subject::operations:
      return all_of(
          {create_topic, add_partitions, reassign, alter_config, add_broker, rolling_restart});
    case Subject::life_cycle:
      return all_of({fill_disk, fail_disk, upgrade, set_feature, delete_topic, reset_offsets,
                     remove_broker, add_controller, remove_controller, change_address});
    case Subject::mirrors: return all_of({fail_over});
    case Subject::faults:
    case Subject::transactions:
      return all_of({stop, crash, power_off, wipe, pause, lag, cut, isolate, delay, throttle, reset,
                     slow_disk});
  }
  HW_UNREACHABLE();
}

explore::FaultKinds playable_kinds(Subject subject, const Release& release) {
  using enum explore::FaultKind;
  const auto kinds =
      own_kinds(Subject::faults) | own_kinds(subject) | all_of({start, resume, heal, produce});
  // The harness's admin client speaks to no older broker.
  return release.reaches("2.1") ? kinds | all_of({elect, list_offsets}) : kinds;
}

// A real machine has the hardware that it has, and the harness places its files.
void use_what_the_harness_has(scenario::Cluster& cluster) {
  const scenario::Cluster standard;
  const auto volumes = cluster.disk.volumes;
  cluster.network = standard.network;
  cluster.disk = standard.disk;
  cluster.disk.volumes = volumes;
  cluster.startup_time = standard.startup_time;
  cluster.punctual = standard.punctual;
  cluster.dns_cache = standard.dns_cache;
  cluster.quotas.clear();
  cluster.features.metadata = standard.features.metadata;
  std::erase_if(cluster.config,
                [](const ConfigEntry& entry) { return entry.key == keys::metadata_log_dir; });
}

scenario::Scenario draw_start(explore::Dice& dice, const scenario::Scenario& base,
                              Subject subject) {
  using enum explore::Workloads;
  scenario::Scenario start =
      subject == Subject::mirrors
          ? explore::draw_pair(dice, base)
          : explore::draw_scenario(
                dice, base, subject == Subject::transactions ? transactions_and_compaction : plain);
  if (subject == Subject::life_cycle) explore::draw_life(dice, start);
  for (const SiteId site : start.sites()) use_what_the_harness_has(start.at(site));
  start.topics.front().size = {};
  return start;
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

bool is_wanted(const scenario::Scenario& start, std::optional<bool> has_group) {
  const bool has_member = std::ranges::any_of(
      start.consumers, [](const scenario::Consumer& each) { return each.commit || each.output; });
  const bool shares_machines = start.cluster.uses_zookeeper() && start.cluster.combined();
  return has_group.value_or(has_member) == has_member && !shares_machines;
}

bool has_step_of(const scenario::Scenario& scenario, explore::FaultKinds kinds) {
  return std::ranges::any_of(scenario.timeline, [&](const scenario::Step& step) {
    const std::optional<explore::FaultKind> kind = explore::kind_of(step.action);
    return kind && kinds[raw(*kind)];
  });
}

scenario::Scenario with_steps(scenario::Scenario start, explore::Dice& dice, Subject subject) {
  const explore::FaultKinds kinds = playable_kinds(subject, start.kafka);
  const explore::ShouldStop never = [] { return false; };
  const explore::Dice own{sim::Random{static_cast<std::uint64_t>(dice.below(1'000'000'000))}};
  explore::Branch branch{std::move(start), own, kinds, {}, never};
  explore::Tally tally;
  scenario::Scenario drawn = *branch.play([](const auto&, auto) {}, tally).scenario;
  coarsen(drawn);
  return drawn;
}

}  // namespace

scenario::Scenario draw_coarse(std::uint64_t seed, const scenario::Scenario& base,
                               const Wish& wish) {
  constexpr int most_draws = 10'000;
  explore::Dice dice{sim::Random{seed}};
  int to_pass = wish.passed_over;
  for (int draw = 0; draw < most_draws; ++draw) {
    scenario::Scenario start = draw_start(dice, base, wish.subject);
    if (!is_wanted(start, wish.has_group)) continue;
    scenario::Scenario drawn = with_steps(std::move(start), dice, wish.subject);
    if (!has_step_of(drawn, own_kinds(wish.subject)) || to_pass-- > 0) continue;
    drawn.name = "drawn-" + std::to_string(seed);
    return drawn;
  }
  throw std::runtime_error("this release and mode have no such scenario");
}

}  // namespace highwater::agreement
