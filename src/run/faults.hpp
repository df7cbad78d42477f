#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "run/supervisor.hpp"

namespace highwater::cluster {

// A step's place in the timeline.
using StepId = std::uint32_t;

// What is left of one step's fault: on one node, or on the links between two sets.
struct Hold {
  StepId step = 0;
  std::vector<NodeId> nodes;
  std::vector<NodeId> peers;
  auto operator<=>(const Hold&) const = default;
};

// The faults in force, each a hold of its own. A node that nothing holds down is left to the
// supervisor. Each operation returns whether it changed anything.
class Faults {
 public:
  explicit Faults(std::size_t node_count) : nodes_(node_count), supervisor_(node_count) {}

  // For a client that is new. It is cut off from whatever any client is.
  void admit(Nodes& nodes, NodeId client);

  bool stop(Nodes& nodes, StepId step, NodeId node);
  bool crash(Nodes& nodes, StepId step, NodeId node);
  bool power_off(Nodes& nodes, StepId step, NodeId node, const scenario::Lose& lose);
  bool wipe(Nodes& nodes, StepId step, NodeId node);
  bool pause(Nodes& nodes, StepId step, NodeId node);
  bool slow_disk(Nodes& nodes, StepId step, NodeId node, Duration by);
  // Without a directory, the whole disk.
  bool fail_disk(Nodes& nodes, StepId step, NodeId node, std::optional<std::int32_t> directory);
  bool fill_disk(Nodes& nodes, StepId step, NodeId node, std::optional<std::int32_t> directory);
  // A stop that nothing undoes.
  bool remove(Nodes& nodes, StepId step, NodeId node);
  [[nodiscard]] bool is_removed(NodeId node) const { return held_down(node) == Down::removed; }
  // `one_sided`: the fault is its `from` nodes' alone, so healing one of their peers leaves it.
  bool add_link_fault(Nodes& nodes, StepId step, const sim::LinkFault& fault, bool one_sided);

  bool start(Nodes& nodes, NodeId node);
  bool resume(Nodes& nodes, NodeId node);
  // The client leaves its holds behind with its machine, and is cut off from whatever any client
  // of that cluster is.
  bool fail_over(Nodes& nodes, StepId step, NodeId client, SiteId site);
  bool heal(Nodes& nodes, const std::vector<NodeId>& healed);
  // Ends the holds that one step put on these nodes. Returns those that it frees: a node that
  // another step still keeps down or paused is not among them.
  std::vector<NodeId> release(Nodes& nodes, StepId step, const std::vector<NodeId>& held);

  // To be told of every ProcessEnded.
  void on_exit(Nodes& nodes, NodeId node, ExitReason reason);
  Supervisor& supervisor() { return supervisor_; }

  // The strongest hold that keeps the node down.
  enum class Down : std::uint8_t { stopped, crashed, powered_off, wiped, removed };
  [[nodiscard]] std::optional<Down> held_down(NodeId node) const;
  [[nodiscard]] std::vector<Hold> in_force() const;

 private:
  struct NodeHolds {
    std::map<StepId, Down> down;
    std::set<StepId> paused;
    std::map<StepId, Duration> slow_disk;
    std::map<StepId, VolumeSet> failed_disk;
    std::map<StepId, VolumeSet> full_disk;
    bool sigterm_pending = false;  // a paused process sees the signal when it resumes
  };
  struct LinkHold {
    sim::LinkFault fault;
    sim::FaultId id{};
    bool one_sided = false;
  };

  bool hold_down(Nodes& nodes, StepId step, NodeId node, Down how);
  void apply_down(Nodes& nodes, NodeId node);
  void apply_pause(Nodes& nodes, NodeId node);
  void apply_disk(Nodes& nodes, NodeId node);
  // Calls `change(LinkHold&)` on a copy of each. Returns whether that changed any.
  bool change_links(Nodes& nodes, auto change);

  std::vector<NodeHolds> nodes_;
  std::map<StepId, LinkHold> links_;
  Supervisor supervisor_;
};

}  // namespace highwater::cluster
