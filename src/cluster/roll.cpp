#include "cluster/roll.hpp"

#include <algorithm>
#include <set>

#include "cluster/selection.hpp"

namespace highwater::cluster {
namespace {

constexpr Duration roll_poll_interval = 100ms;

// Stopping these brokers would leave each of their partitions with min ISR.
bool can_spare(const Cluster& cluster, const std::vector<NodeId>& nodes) {
  const auto stays = [&](BrokerId broker) {
    return !contains(nodes, cluster.layout().brokers().at(broker));
  };
  return std::ranges::all_of(cluster.partitions(), [&](PartitionId id) {
    const BrokerList& isr = cluster.partition(id).isr;
    const std::int64_t staying = std::ranges::count_if(isr, stays);
    return staying == std::ssize(isr) || staying >= cluster.audit.partition(id).min_isr();
  });
}

bool all_in_sync(const Cluster& cluster) {
  return std::ranges::all_of(cluster.partitions(), [&](PartitionId id) {
    return cluster.partition(id).isr.size() == cluster.partition(id).replicas.size();
  });
}

}  // namespace

Roll::Roll(const Cluster& cluster, StepId step, const scenario::RollingRestart& restart)
    : step_(step), down_(restart.down), wait_(restart.wait), gate_(restart.gate) {
  std::set<NodeId> seen;
  std::map<RackId, std::size_t> turn_of;
  for (const scenario::Selector& selector : restart.nodes) {
    for (const NodeId node : select(cluster, {selector})) {
      if (!seen.insert(node).second) continue;
      const std::optional<RackId> rack = cluster.layout().node(node).rack;
      const bool shares = rack && restart.by == scenario::RollingRestart::Unit::rack;
      const std::size_t place =
          shares ? turn_of.try_emplace(*rack, turns_.size()).first->second : turns_.size();
      if (place == turns_.size()) turns_.emplace_back();
      turns_[place].push_back(node);
    }
  }
}

std::optional<Instant> Roll::advance(Cluster& cluster) {
  Nodes& nodes = cluster.nodes;
  switch (stage_) {
    case Stage::waiting:
      if (++turn_ == turns_.size()) {
        Context{nodes.environment(), cluster.layout().admin()}.observe(AdminFinished{step_});
        return std::nullopt;
      }
      [[fallthrough]];
    case Stage::ready:
      announce(cluster, false);
      for (const NodeId node : turn()) cluster.faults.stop(nodes, step_, node);
      stage_ = Stage::stopping;
      break;
    case Stage::stopping:
      // Another step may have started one again already.
      if (std::ranges::any_of(turn(), [&](NodeId node) {
            return !nodes.is_down(node) && cluster.faults.held_down(node);
          }))
        break;
      stage_ = Stage::down;
      return cluster.now() + down_;
    case Stage::down:
      announce(cluster, true);
      cluster.faults.release(nodes, step_, turn());
      stage_ = Stage::starting;
      break;
    case Stage::starting:
      if (!passes_gate(cluster)) break;
      stage_ = Stage::waiting;
      return cluster.now() + wait_;
  }
  return cluster.now() + roll_poll_interval;
}

bool Roll::passes_gate(const Cluster& cluster) const {
  using enum scenario::RollingRestart::Gate;
  if (!std::ranges::all_of(turn(), [&](NodeId node) { return cluster.nodes.is_running(node); }))
    return false;
  if (gate_ == in_sync) return all_in_sync(cluster);
  return gate_ == started || turn_ + 1 == turns_.size() || can_spare(cluster, turns_[turn_ + 1]);
}

void Roll::announce(Cluster& cluster, bool released) const {
  Context{cluster.nodes.environment(), cluster.layout().admin()}.observe(
      StepPlayed{.step = step_, .released = released, .holds = !released, .nodes = turn()});
}

}  // namespace highwater::cluster
