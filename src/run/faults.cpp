#include "run/faults.hpp"

#include <algorithm>

namespace highwater::cluster {

// Returns whether the node was running.
bool Faults::hold_down(Nodes& nodes, StepId step, NodeId node, Down how) {
  nodes_[raw(node)].down.emplace(step, how);
  supervisor_.cancel_start(node);
  return !nodes.is_down(node);
}

void Faults::admit(Nodes& nodes, NodeId client) {
  nodes_.emplace_back();
  supervisor_.widen(nodes_.size());
  for (auto& [step, hold] : links_) {
    for (sim::NodeSet* side : {&hold.fault.from, &hold.fault.to}) {
      if (side->contains(nodes.layout().admin())) side->insert(client);
    }
    nodes.world().network().links().replace_fault(hold.id, hold.fault);
  }
}

bool Faults::stop(Nodes& nodes, StepId step, NodeId node) {
  if (!hold_down(nodes, step, node, Down::stopped) || nodes.is_stopping(node)) return false;
  if (nodes.world().is_paused(node)) {
    nodes_[raw(node)].sigterm_pending = true;
  } else {
    nodes.stop(node);
  }
  return true;
}

bool Faults::crash(Nodes& nodes, StepId step, NodeId node) {
  if (!hold_down(nodes, step, node, Down::crashed)) return false;
  nodes.kill(node);
  return true;
}

bool Faults::power_off(Nodes& nodes, StepId step, NodeId node, const scenario::Lose& lose) {
  const bool had_power = held_down(node) < Down::powered_off || !nodes.is_down(node);
  hold_down(nodes, step, node, Down::powered_off);
  if (had_power) nodes.power_off(node, lose);
  return had_power;
}

bool Faults::wipe(Nodes& nodes, StepId step, NodeId node) {
  const bool was_wiped = held_down(node) == Down::wiped;
  hold_down(nodes, step, node, Down::wiped);
  nodes.wipe(node);
  return !was_wiped;
}

bool Faults::pause(Nodes& nodes, StepId step, NodeId node) {
  if (nodes.is_down(node)) return false;
  nodes_[raw(node)].paused.insert(step);
  apply_pause(nodes, node);
  return true;
}

bool Faults::slow_disk(Nodes& nodes, StepId step, NodeId node, Duration by) {
  if (nodes.layout().node(node).kind != NodeKind::server) return false;
  nodes_[raw(node)].slow_disk.emplace(step, by);
  apply_disk(nodes, node);
  return true;
}

bool Faults::fail_disk(Nodes& nodes, StepId step, NodeId node,
                       std::optional<std::int32_t> directory) {
  if (nodes.layout().node(node).kind != NodeKind::server) return false;
  nodes_[raw(node)].failed_disk.emplace(
      step, directory ? sim::only(static_cast<Volume>(*directory)) : sim::every_volume);
  apply_disk(nodes, node);
  return true;
}

// What a broker keeps outside its log directories has a disk of its own.
bool Faults::fill_disk(Nodes& nodes, StepId step, NodeId node,
                       std::optional<std::int32_t> directory) {
  const NodeInfo& info = nodes.layout().node(node);
  if (info.kind != NodeKind::server) return false;
  const VolumeSet all = info.broker ? ~sim::only(sim::system_volume) : sim::every_volume;
  nodes_[raw(node)].full_disk.emplace(step,
                                      directory ? sim::only(static_cast<Volume>(*directory)) : all);
  apply_disk(nodes, node);
  return true;
}

bool Faults::remove(Nodes& nodes, StepId step, NodeId node) {
  if (is_removed(node)) return false;
  stop(nodes, step, node);
  nodes_[raw(node)].down[step] = Down::removed;
  return true;
}

bool Faults::add_link_fault(Nodes& nodes, StepId step, const sim::LinkFault& fault,
                            bool one_sided) {
  if (fault.from.empty() || fault.to.empty()) return false;
  links_.emplace(step, LinkHold{fault, nodes.world().network().add_fault(fault), one_sided});
  return true;
}

bool Faults::start(Nodes& nodes, NodeId node) {
  if (is_removed(node)) return false;
  const bool was_held = !std::exchange(nodes_[raw(node)].down, {}).empty();
  const bool was_down = nodes.is_down(node);
  supervisor_.allow_early_start(node);
  apply_down(nodes, node);
  return was_held || was_down;
}

bool Faults::resume(Nodes& nodes, NodeId node) {
  if (std::exchange(nodes_[raw(node)].paused, {}).empty()) return false;
  apply_pause(nodes, node);
  return true;
}

bool Faults::change_links(Nodes& nodes, auto change) {
  bool changed = false;
  for (auto& [step, hold] : std::exchange(links_, {})) {
    LinkHold rest = hold;
    change(rest);
    if (rest.fault.from == hold.fault.from && rest.fault.to == hold.fault.to) {
      links_.emplace(step, std::move(hold));
      continue;
    }
    add_link_fault(nodes, step, rest.fault, hold.one_sided);
    nodes.world().network().remove_fault(nodes.world().agenda(), hold.id);
    changed = true;
  }
  return changed;
}

bool Faults::fail_over(Nodes& nodes, StepId step, NodeId client, SiteId site) {
  const SiteId from = nodes.site_of(client);
  if (from == site) return false;
  if (!nodes.is_down(client)) nodes.kill(client);
  nodes.move(client, site);
  nodes_[raw(client)] = {};
  change_links(nodes, [&](LinkHold& hold) {
    for (sim::NodeSet* side : {&hold.fault.from, &hold.fault.to}) {
      side->erase(client);
      if (side->contains(nodes.layout().admin(site))) side->insert(client);
    }
  });
  Context{nodes.environment(), client}.observe(FailedOver{step, from});
  apply_down(nodes, client);
  return true;
}

// A fault between several nodes goes on between those that are not healed.
bool Faults::heal(Nodes& nodes, const std::vector<NodeId>& healed) {
  bool changed = change_links(nodes, [&](LinkHold& hold) {
    for (const NodeId node : healed) {
      hold.fault.from.erase(node);
      if (!hold.one_sided) hold.fault.to.erase(node);
    }
  });
  for (const NodeId node : healed) {
    NodeHolds& holds = nodes_[raw(node)];
    if (holds.slow_disk.empty() && holds.failed_disk.empty() && holds.full_disk.empty()) continue;
    holds.full_disk.clear();
    holds.slow_disk.clear();
    holds.failed_disk.clear();
    apply_disk(nodes, node);
    changed = true;
  }
  return changed;
}

std::vector<NodeId> Faults::release(Nodes& nodes, StepId step, const std::vector<NodeId>& held) {
  if (const auto link = links_.extract(step)) {
    nodes.world().network().remove_fault(nodes.world().agenda(), link.mapped().id);
    return held;
  }
  std::vector<NodeId> freed;
  for (const NodeId node : held) {
    NodeHolds& holds = nodes_[raw(node)];
    if (holds.down.erase(step) > 0) {
      apply_down(nodes, node);
      if (holds.down.empty()) freed.push_back(node);
    } else if (holds.paused.erase(step) > 0) {
      if (holds.paused.empty()) freed.push_back(node);
      apply_pause(nodes, node);
    } else if (holds.slow_disk.erase(step) + holds.failed_disk.erase(step) +
                   holds.full_disk.erase(step) >
               0) {
      apply_disk(nodes, node);
      freed.push_back(node);
    }
  }
  return freed;
}

std::optional<Faults::Down> Faults::held_down(NodeId node) const {
  std::optional<Down> strongest;
  for (const auto& [step, how] : nodes_[raw(node)].down) strongest = std::max(strongest, {how});
  return strongest;
}

std::vector<Hold> Faults::in_force() const {
  std::vector<Hold> holds;
  for (NodeId node{}; raw(node) < nodes_.size(); node = next(node)) {
    const NodeHolds& own = nodes_[raw(node)];
    for (const auto& [step, how] : own.down) holds.push_back({step, {node}});
    for (const auto& [step, by] : own.slow_disk) holds.push_back({step, {node}});
    for (const StepId step : own.paused) holds.push_back({step, {node}});
    for (const auto& [step, volumes] : own.failed_disk) holds.push_back({step, {node}});
    for (const auto& [step, volumes] : own.full_disk) holds.push_back({step, {node}});
  }
  for (const auto& [step, link] : links_) {
    Hold& hold = holds.emplace_back(Hold{step});
    for (NodeId node{}; raw(node) < nodes_.size(); node = next(node)) {
      if (link.fault.from.contains(node)) hold.nodes.push_back(node);
      if (link.fault.to.contains(node)) hold.peers.push_back(node);
    }
  }
  return holds;
}

// A node that is still shutting down when its last hold goes is started once it has exited.
void Faults::apply_down(Nodes& nodes, NodeId node) {
  const std::optional<Down> held = held_down(node);
  if (held < Down::powered_off) nodes.world().network().power_on(node);
  if (!held && nodes.is_down(node)) supervisor_.start(nodes, node);
}

void Faults::apply_pause(Nodes& nodes, NodeId node) {
  NodeHolds& holds = nodes_[raw(node)];
  nodes.world().set_paused(node, !holds.paused.empty());
  if (holds.paused.empty() && std::exchange(holds.sigterm_pending, false)) nodes.stop(node);
}

void Faults::apply_disk(Nodes& nodes, NodeId node) {
  const NodeHolds& holds = nodes_[raw(node)];
  Duration slowness{};
  for (const auto& [step, by] : holds.slow_disk) slowness = std::min(slowness + by, forever);
  sim::Disk& disk = nodes.world().disk(node);
  disk.set_slowness(nodes.world().agenda(), slowness);
  const auto union_of = [](const std::map<StepId, VolumeSet>& faults) {
    VolumeSet volumes = 0;
    for (const auto& [step, each] : faults) volumes |= each;
    return volumes;
  };
  const VolumeSet broken = union_of(holds.failed_disk);
  disk.volumes().set_faults(broken, union_of(holds.full_disk));
  if (const bool is_whole = broken == sim::every_volume; is_whole != disk.has_failed())
    disk.set_failed(nodes.world().agenda(), is_whole);
}

void Faults::on_exit(Nodes& nodes, NodeId node, ExitReason reason) {
  NodeHolds& holds = nodes_[raw(node)];
  holds.paused.clear();
  holds.sigterm_pending = false;
  if (holds.down.empty() && nodes.is_down(node) && reason != ExitReason::client_error)
    supervisor_.restart(nodes, node, reason);
}

}  // namespace highwater::cluster
