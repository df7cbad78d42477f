#pragma once

#include <functional>
#include <optional>

#include "explore/fuzz/fault_generator.hpp"
#include "explore/fuzz/plan.hpp"
#include "explore/stop.hpp"
#include "run/simulation.hpp"

namespace highwater::explore {

// One run, with the faults that are still to be added to it. A copy is a fork.
//
// It plays the simulation a stretch at a time, and adds each fault as a step at an exact time just
// ahead. The scenario that it ends with therefore replays it without the fuzzer.
class Branch final : public Stoppable {
 public:
  // Called at each turn of the protocol, with a hash of its state. It may copy the branch.
  using AtTurn = std::function<void(const Branch&, std::uint64_t state)>;

  Branch(scenario::Scenario start, Dice dice, FaultKinds kinds, const Allowance& allowance,
         const ShouldStop& should_stop);
  Branch(scenario::Scenario, Dice, FaultKinds, const Allowance&, ShouldStop&&) = delete;

  // Turns a copy made at a turn into a run of its own, which strikes at that turn.
  void diverge(Dice dice, FaultKinds kinds);
  // No faults but these.
  void add_only(const std::vector<scenario::Step>& steps);

  // Plays to the end and settles. Adds what it played to the tally.
  cluster::Result play(const AtTurn& at_turn, Tally& tally);

  [[nodiscard]] const cluster::Simulation& simulation() const { return simulation_; }
  // Whether there is time and room for the faults of a fork.
  [[nodiscard]] bool can_fork() const;

  [[nodiscard]] bool wants_detail() const override;
  [[nodiscard]] bool wants_pause() const override { return turn_ || struck_; }
  void hear(const Observation& observation, const cluster::Cluster& cluster) override;

 private:
  // When the next fault strikes: at the first cue that fits, or at the deadline.
  struct Aim {
    enum class Kind : std::uint8_t { time, traffic, turn };
    Kind kind = Kind::time;
    Instant from;
    Instant deadline;
    std::optional<Cue::Kind> cue;  // none: any turn
    std::optional<Api> api;        // of a message
  };

  Aim draw_aim();
  void aim_at_transactions(Aim& aim);
  bool fits(const Cue& cue);
  [[nodiscard]] Instant next_stop() const;
  void strike(Tally& tally);

  cluster::Simulation simulation_;
  Dice dice_;
  Allowance allowance_;
  FaultGenerator generator_;
  SituationWatch situations_;
  Instant end_;
  std::int64_t faults_left_ = 0;
  std::int64_t faults_added_ = 0;
  std::optional<Aim> aim_;
  std::optional<Cue> struck_;  // the cue that the aim has met
  std::optional<Cue> turn_;    // one that `at_turn` has not yet been told of
  bool is_fork_ = false;
};

}  // namespace highwater::explore
