// The library's public face.
//
//   cluster::Simulation simulation{scenario};
//   simulation.run_until(time_zero + 15s);
//   cluster::Simulation fork = simulation;
//   fork.add_step({.at = 20s, .action = scenario::Crash{...}});
//   const cluster::Result result = fork.finish();
#pragma once

#include <memory>
#include <optional>

#include "cluster/settling.hpp"
#include "cluster/timeline.hpp"

namespace highwater::cluster {

// Hears a run as it happens. Listening does not change it.
class Listener {
 public:
  virtual ~Listener() = default;

  // Whether it needs each message, append and request too.
  [[nodiscard]] virtual bool wants_detail() const { return false; }
  // Each metadata entry comes once, from the first replica to see it committed.
  virtual void hear(const Observation& observation, const Cluster& cluster) = 0;
  // Asked after each hear() and tick(). If so, Simulation::run_until ends with the present
  // microsecond.
  [[nodiscard]] virtual bool wants_pause() const { return false; }
  // Called every few thousand events. It may throw, to abandon the run.
  virtual void tick(const Cluster& /*cluster*/) {}
};

// Lets a run's listener abandon a second run that serves the first, without hearing it.
class TickListener : public Listener {
 public:
  explicit TickListener(Listener* ticked) : ticked_(ticked) {}

  void hear(const Observation& /*observation*/, const Cluster& /*cluster*/) override {}
  void tick(const Cluster& cluster) override {
    if (ticked_ != nullptr) ticked_->tick(cluster);
  }

 private:
  Listener* ticked_;
};

// One run of a scenario. It is a value: a copy is a fork, and goes on exactly as the original
// would.
class Simulation {
 public:
  // The scenario must be valid: see scenario::validate.
  explicit Simulation(scenario::Scenario scenario);

  [[nodiscard]] Instant now() const { return cluster_.now(); }
  [[nodiscard]] const Cluster& cluster() const { return cluster_; }
  // With the steps that were added. A fresh run of it equals this one.
  [[nodiscard]] scenario::Scenario scenario() const;

  // Plays all that happens before `until`, which is at most the scenario's duration.
  void run_until(Instant until, Listener* listener = nullptr);
  // The step must be valid, and must not be due before now().
  void add_step(scenario::Step step);
  // What has happened, and how things stand. It has no verdict, findings or final counts.
  [[nodiscard]] Result so_far() const;
  // Plays the rest, settles, and counts. Once.
  Result finish(Listener* listener = nullptr);

 private:
  Instant play_before(Instant until, Listener* listener, bool may_pause = false);
  void play_events(Instant until, Listener* listener);
  void hand_on_observations(Listener* listener);
  void settle(Listener* listener);
  [[nodiscard]] bool settles_without_timeline(Listener* listener) const;

  Cluster cluster_;
  Timeline timeline_;
  std::optional<Settling> settling_;
};

// Adds a story to each finding and episode, by playing the result's scenario once more. The
// listener gets only ticks.
void explain(Result& result, Listener* listener = nullptr);

// From start to finish, with stories.
[[nodiscard]] Result run(const scenario::Scenario& scenario);

}  // namespace highwater::cluster
