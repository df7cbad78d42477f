#include "run/supervisor.hpp"

#include <algorithm>

namespace highwater::cluster {
namespace {

// It waits up to twice as long each time that a server exits again within the window. Without
// jitter, two servers that need each other could miss each other for ever.
constexpr Duration first_restart_delay = 1s;
constexpr int most_doublings = 4;
constexpr Duration quick_exit_window = 2min;

}  // namespace

void Supervisor::first_start_at(NodeId node, Instant at) {
  notes_[raw(node)].not_before = at;
  start_at(node, at);
}

void Supervisor::start(Nodes& nodes, NodeId node) {
  if (const Instant not_before = notes_[raw(node)].not_before; nodes.now() < not_before) {
    start_at(node, not_before);
    return;
  }
  cancel_start(node);
  nodes.start(node);
}

void Supervisor::restart(Nodes& nodes, NodeId node, ExitReason reason) {
  if (notes_[raw(node)].is_retired) return;
  const Instant now = nodes.now();
  if (reason == ExitReason::stopped) {
    start_at(node, now);
    return;
  }
  Notes& notes = notes_[raw(node)];
  if (now - std::exchange(notes.last_exit, now) > quick_exit_window) notes.quick_exits = 0;
  const Duration longest =
      first_restart_delay * (1 << std::min(notes.quick_exits++, most_doublings));
  start_at(node, now + nodes.world().random(node).between(longest / 2, longest));
}

void Supervisor::start_at(NodeId node, Instant at) {
  cancel_start(node);
  notes_[raw(node)].starts_at = at;
  starts_.emplace(at, node);
}

void Supervisor::cancel_start(NodeId node) {
  if (const auto at = std::exchange(notes_[raw(node)].starts_at, {})) starts_.erase({*at, node});
}

void Supervisor::start_next(Nodes& nodes) {
  const NodeId node = starts_.begin()->second;
  cancel_start(node);
  const std::optional<ExitReason> exit = nodes.last_exit(node);
  if (nodes.is_down(node)) nodes.start(node, exit && is_own_failure(*exit));
}

}  // namespace highwater::cluster
