#pragma once

#include <optional>
#include <set>
#include <vector>

#include "run/nodes.hpp"

namespace highwater::cluster {

// Starts the processes that are due, as systemd or Kubernetes would.
class Supervisor {
 public:
  explicit Supervisor(std::size_t node_count) : notes_(node_count) {}

  void widen(std::size_t node_count) { notes_.resize(node_count); }

  // A client that is not to start before `at`, unless it is told to.
  void first_start_at(NodeId node, Instant at);
  void allow_early_start(NodeId node) { notes_[raw(node)].not_before = time_zero; }

  // At once, or at its first start if that is still to come.
  void start(Nodes& nodes, NodeId node);
  void restart(Nodes& nodes, NodeId node, ExitReason reason);
  void cancel_start(NodeId node);
  // Its present process is its last.
  void retire(NodeId node) { notes_[raw(node)].is_retired = true; }

  [[nodiscard]] Instant next_start() const {
    return starts_.empty() ? never : starts_.begin()->first;
  }
  void start_next(Nodes& nodes);

 private:
  struct Notes {
    Instant not_before;
    std::optional<Instant> starts_at;
    Instant last_exit;
    int quick_exits = 0;
    bool is_retired = false;
  };

  void start_at(NodeId node, Instant at);

  std::vector<Notes> notes_;  // by node
  std::set<std::pair<Instant, NodeId>> starts_;
};

}  // namespace highwater::cluster
