// The library's public face.
//
//   cluster::Simulation simulation{scenario};
//   simulation.run_until(time_zero + 15s);
//   cluster::Simulation fork = simulation;
//   fork.add_step({.at = 20s, .action = scenario::Crash{...}});
//   const cluster::Result result = fork.finish();
#pragma once

#include <memory>

#include "run/listener.hpp"
#include "run/result.hpp"

namespace highwater::cluster {

class Run;

// One run of a scenario. It is a value: a copy is a fork, and goes on exactly as the original
// would.
class Simulation {
 public:
  // The scenario must be valid: see scenario::validate.
  explicit Simulation(scenario::Scenario scenario);
  Simulation(const Simulation& other);
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(const Simulation& other);
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  [[nodiscard]] Instant now() const;
  [[nodiscard]] const Cluster& cluster() const;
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
  std::unique_ptr<Run> run_;  // so that those who include this need not compile the nodes
};

// Adds a story to each finding and episode, by playing the result's scenario once more. The
// listener gets only ticks.
void explain(Result& result, Listener* listener = nullptr);

// From start to finish, with stories, and with the bug that each violation is.
[[nodiscard]] Result run(const scenario::Scenario& scenario);

}  // namespace highwater::cluster
