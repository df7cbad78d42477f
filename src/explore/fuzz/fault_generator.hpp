#pragma once

#include <optional>
#include <vector>

#include "explore/fuzz/fault_kind.hpp"
#include "explore/fuzz/targets.hpp"

namespace highwater::explore {

// Which machines may stop uncleanly or lose data.
struct Allowance {
  enum class Kind : std::uint8_t { budget, zone, anything };
  Kind kind = Kind::budget;
  std::vector<NodeId> zone;  // one machine, or one rack
};

// Draws one run's faults. It knows Kafka's roles and timeouts, but no bug, and of the release only
// which requests and operations it has.
class FaultGenerator {
 public:
  // Draws its own subset of `allowed`, and a partition to concentrate on.
  FaultGenerator(Dice& dice, const cluster::Cluster& cluster, FaultKinds allowed,
                 Allowance allowance);

  // A step or a chain of them for this moment. Each one's `at` counts from now. It is empty if
  // nothing within the allowance came up.
  std::vector<scenario::Step> draw(Dice& dice, const cluster::Cluster& cluster,
                                   const std::optional<Cue>& cue) const;

  [[nodiscard]] PartitionId focus() const { return focus_; }
  // The longest that the cluster may take to react to a fault.
  [[nodiscard]] Duration reaction_time() const { return std::max(session_timeout_, lag_timeout_); }

 private:
  [[nodiscard]] std::vector<scenario::Step> draw_single(const Occasion& occasion) const;
  [[nodiscard]] std::vector<scenario::Step> draw_straggler(const Occasion& occasion) const;
  [[nodiscard]] std::vector<scenario::Step> draw_allowed_chain(const Occasion& occasion) const;
  [[nodiscard]] std::optional<scenario::Action> draw_action(const Occasion& occasion,
                                                            FaultKind kind) const;
  [[nodiscard]] std::optional<scenario::Action> draw_node_fault(const Occasion& occasion,
                                                                FaultKind kind) const;
  [[nodiscard]] std::optional<scenario::Action> draw_link_fault(const Occasion& occasion,
                                                                FaultKind kind) const;
  [[nodiscard]] bool admit(const Occasion& occasion, const scenario::Action& action) const;
  bool admit(const Occasion& occasion, std::vector<NodeId>& nodes, FaultKind kind,
             bool destroys) const;
  Duration draw_span(Dice& dice) const;

  std::vector<std::pair<FaultKind, std::int64_t>> weights_;
  FaultKinds allowed_;
  Allowance allowance_;
  PartitionId focus_{};
  std::int64_t quorum_percent_ = 0;  // of faults that go to the controllers
  std::int64_t chain_percent_ = 0;
  Duration session_timeout_{};
  Duration lag_timeout_{};
};

}  // namespace highwater::explore
