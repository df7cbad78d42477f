#pragma once

#include <optional>
#include <vector>

#include "explore/fuzz/cues.hpp"
#include "explore/fuzz/dice.hpp"

namespace highwater::explore {

// A moment at which a fault is drawn.
struct Occasion {
  Dice& dice;
  const cluster::Cluster& cluster;
  std::optional<Cue> cue;
  PartitionId partition{};
  std::int64_t quorum_percent = 0;  // of faults that go to the controllers

  [[nodiscard]] SiteId site() const { return cluster.layout().site_of(partition); }
  [[nodiscard]] bool has_other_sites() const { return cluster.layout().sites().size() > 1; }
  [[nodiscard]] bool has_transactions() const { return cluster.layout().has_transactions(); }
  [[nodiscard]] const scenario::Scenario& scenario() const {
    return cluster.nodes.blueprint().scenario;
  }
};

// Nodes chosen by the part that they play now. It may be none.
[[nodiscard]] std::vector<NodeId> draw_targets(const Occasion& occasion);
// The other end of a link fault: some of those that the targets talk to. It may be none.
[[nodiscard]] std::vector<NodeId> draw_peers(const Occasion& occasion,
                                             const std::vector<NodeId>& targets);

// How a timeline names these nodes.
[[nodiscard]] scenario::Selectors selectors_for(const cluster::Layout& layout,
                                                const std::vector<NodeId>& nodes);

}  // namespace highwater::explore
