// One class of partition with one choice of leader, and the ways to make trials of some steps on
// it.
#pragma once

#include <set>
#include <vector>

#include "explore/check/trials.hpp"
#include "explore/fuzz/drills.hpp"
#include "run/layout.hpp"

namespace highwater::check {

using Nodes = std::vector<NodeId>;
using explore::Steps;

// By then a group has committed, and the kernel has written nothing back.
inline constexpr Duration onset = 12s;
inline constexpr Duration a_moment = 100ms;
// For a log to grow past where a consumer had been.
inline constexpr Duration aftermath = 15s;

struct Timeouts {
  Duration liveness{};
  Duration lag{};
};

// The longest that any server has.
[[nodiscard]] Timeouts timeouts_of(const scenario::Scenario& scenario);
// The first that does not wait for the followers.
[[nodiscard]] std::optional<std::size_t> hasty_producer_in(const scenario::Scenario& scenario);

class Stage {
 public:
  Stage(scenario::Scenario subject, std::vector<Trial>& trials);

  [[nodiscard]] const scenario::Scenario& subject() const { return subject_; }
  [[nodiscard]] const cluster::Layout& layout() const { return layout_; }
  [[nodiscard]] scenario::Selectors named(const Nodes& nodes) const;
  [[nodiscard]] const Nodes& replicas() const { return replicas_; }
  [[nodiscard]] NodeId leader() const { return replicas_.front(); }
  [[nodiscard]] Nodes followers() const { return {replicas_.begin() + 1, replicas_.end()}; }
  // The replicas, and of the other voters the first and the last.
  [[nodiscard]] Nodes victims() const;
  [[nodiscard]] std::vector<Nodes> racks() const;

  // Its trials go to the same list.
  [[nodiscard]] Stage beside(scenario::Scenario other) const {
    return {std::move(other), *trials_};
  }

  // It runs until some time after the last of them is over.
  [[nodiscard]] scenario::Scenario with_steps(Steps steps) const;
  // When the ISR is first down to that size, after the last of the steps has begun.
  [[nodiscard]] std::optional<Duration> when_isr_is(std::size_t size,
                                                    const scenario::Scenario& scenario) const;

  void add(Trial trial) { trials_->push_back(std::move(trial)); }
  // With the active controller among those that are hit, and elsewhere.
  void add(const Nodes& hit, const Steps& steps);
  // With a rush of writes at the onset, if some producer does not wait for the followers.
  void add_rushes(const Steps& steps);
  // For such a producer too, the step that takes the quorum's leader, at several moments.
  void add_controller_failovers(NodeId voter, const Steps& steps);
  // The last step holds the zone down, with the leader and the controller in it. With ZooKeeper, it
  // ends so that they are back just before they would have been missed.
  void add_narrow_returns(const Nodes& zone, Steps steps);
  // For a coordinator's partition. The first step takes the zone down for a moment.
  void add_quick_returns(const Nodes& zone, Steps steps);
  // The last step holds the zone down. If it has a voter, that is tried with many lengths.
  void add_varied_returns(const Nodes& zone, const Steps& steps);
  // The step is the zone's power cut. Here the ensemble's leader is in it, whose loss can end every
  // session.
  void add_ensemble_failovers(const Nodes& zone, const Steps& steps);

 private:
  [[nodiscard]] std::set<std::optional<BrokerId>> controllers_for(const Nodes& hit) const;

  scenario::Scenario subject_;
  cluster::Layout layout_;
  Nodes replicas_;  // the leader first
  std::vector<Trial>* trials_;
};

}  // namespace highwater::check
