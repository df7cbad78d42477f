#include "explore/check/second_look.hpp"

#include <algorithm>
#include <utility>

#include "explore/check/stage.hpp"
#include "run/selection.hpp"
#include "scenario/settings.hpp"

namespace highwater::check {
namespace {

using scenario::Scenario;

constexpr int tries_in_calm = 16;
constexpr int tries_after_a_close_call = 400;
// Who hears of a machine's return first turns on how far its peers' connection timeouts have grown.
constexpr Duration longest_connect = 30s;

struct Targets {
  Nodes all;
  Nodes destroyed;  // they lose their page cache, or their disk
};

Targets targets_in(const Scenario& scenario, const cluster::Cluster& cluster) {
  Targets targets;
  const auto add = [&]<class Action>(const Action& action) {
    if constexpr (requires { action.nodes; }) {
      for (const NodeId node : cluster::select(cluster, action.nodes)) {
        targets.all.push_back(node);
        if (is_one_of<Action, scenario::PowerOff, scenario::Wipe>)
          targets.destroyed.push_back(node);
      }
    }
  };
  for (const scenario::Step& step : scenario.timeline) std::visit(add, step.action);
  return targets;
}

bool evicted_a_bystander(const cluster::PartitionStatus& partition, const Nodes& hit,
                         const cluster::Layout& layout) {
  return std::ranges::any_of(partition.history, [&](const cluster::Change& change) {
    return std::ranges::any_of(change.state->replicas, [&](BrokerId replica) {
      return !contains(change.state->isr, replica) && !contains(hit, layout.brokers().at(replica));
    });
  });
}

// A broker that is slow to find the new controller is then fenced, though nothing happened to it.
bool failover_may_outlast_a_session(const Scenario& scenario) {
  const scenario::Cluster& cluster = scenario.cluster;
  const ServerSettings voter =
      settings_of(scenario, (cluster.combined() ? cluster.brokers : cluster.dedicated()).front());
  return !cluster.uses_zookeeper() &&
         2 * (voter.quorum.fetch_timeout + voter.quorum.election_timeout) > voter.session_timeout;
}

// A leader that is back before it is missed can then drop the followers that have what it lost.
bool followers_are_missed_first(const Scenario& scenario) {
  const Timeouts timeouts = timeouts_of(scenario);
  return timeouts.lag < timeouts.liveness;
}

// With another seed, a little later, and now and then for another length or with less lost.
Scenario shaken(Scenario scenario, explore::Dice& dice) {
  const Duration shift = dice.below(Duration{3s});
  const Duration longest = longest_failover(scenario) + longest_connect;
  scenario.seed = dice.next();
  const Duration planned = std::exchange(scenario.duration, {});
  for (scenario::Step& step : scenario.timeline) {
    step.at = step.at.value() + shift;
    if (dice.percent(25)) *step.at += dice.any_scale(1ms, 4s);
    if (step.lasts && dice.percent(60))
      step.lasts =
          dice.percent(50) ? dice.any_scale(a_moment, longest) : dice.between(a_moment, longest);
    auto* cut = std::get_if<scenario::PowerOff>(&step.action);
    if (cut != nullptr && dice.percent(20)) cut->lose = {scenario::Lose::Kind::random};
    const Duration end = step.lasts ? *step.at + *step.lasts : std::max(*step.at, planned);
    scenario.duration = std::max(scenario.duration, end + aftermath);
  }
  return scenario;
}

}  // namespace

void SecondLook::note(const Trial& trial, const cluster::Cluster& cluster,
                      const cluster::Result& result) {
  const cluster::Layout& layout = cluster.layout();
  const auto partition = std::ranges::find(
      result.status.partitions, layout.partition_named({trial.scenario.topics.front().name}),
      &cluster::PartitionStatus::id);
  if (partition == result.status.partitions.end()) return;
  const Targets targets = targets_in(trial.scenario, cluster);
  const auto is_destroyed = [&](BrokerId replica) {
    return contains(targets.destroyed, layout.brokers().at(replica));
  };
  if (std::ranges::none_of(partition->state->replicas, is_destroyed) &&
      !cluster.observer().settings_of(partition->id).unclean_leader_election &&
      !hasty_producer_in(trial.scenario))
    return;
  if (!trial.seeks_only_loss) risky_.push_back(trial.scenario);
  if (trial.takes_the_quorum || !result.near_misses.empty() || !result.findings.empty() ||
      evicted_a_bystander(*partition, targets.all, layout) ||
      followers_are_missed_first(trial.scenario) ||
      (contains(targets.all, layout.first_active_controller()) &&
       failover_may_outlast_a_session(trial.scenario)))
    close_calls_.push_back(trial.scenario);
}

std::optional<Trial> SecondLook::next() {
  const int tries = close_calls_.empty() ? tries_in_calm : tries_after_a_close_call;
  if (risky_.empty() || played_ >= tries) return std::nullopt;
  const bool is_close = ++played_ % 4 != 0 && !close_calls_.empty();
  return Trial{.scenario = shaken(dice_.one_in(is_close ? close_calls_ : risky_), dice_),
               .seeks_only_loss = true,
               .is_second_look = true};
}

}  // namespace highwater::check
