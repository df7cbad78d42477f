#pragma once

#include <array>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "run/actions.hpp"
#include "run/expectations.hpp"
#include "run/roll.hpp"

namespace highwater::cluster {

// Plays a scenario's steps. Each goes through:
//
//   idle -> armed (at its `at`, or when the step before it is done) -> due (once its `when` holds,
//   and `after` has passed) -> done (an admin step: once it is answered)
//
// Its agenda is its own, so adding a step takes no place among the world's events.
class Timeline {
 public:
  explicit Timeline(const std::vector<scenario::Step>& steps);

  // A step with no `at` must follow one that is not yet done.
  void add(scenario::Step step);
  [[nodiscard]] const std::vector<scenario::Step>& steps() const { return *steps_; }

  [[nodiscard]] Instant next_time() const { return agenda_.empty() ? never : agenda_.begin()->at; }
  void play_next(Cluster& cluster);

  // These drive the steps that wait for something other than a time.
  [[nodiscard]] bool watches_every_event() const { return !watches_[raw(Stir::event)].empty(); }
  [[nodiscard]] bool is_listening() const { return !listeners_.empty(); }
  void note(const Cluster& cluster, const Observation& observation);
  // Those that so much can have changed, and any that is new.
  void check_watches(const Cluster& cluster, Stir stir) {
    if (watch_count_ > 0) review_watches(cluster, stir);
  }

  // At `duration`: what has not happened never will.
  void abandon(Instant now);
  // Snapshots, expectations, admin answers and idle steps.
  void report(Result& result) const;

 private:
  // At one instant, holds end before new steps begin.
  enum class Task : std::uint8_t { release, step, roll };
  struct Appointment {
    Instant at;
    Task task = Task::step;
    StepId step = 0;
    auto operator<=>(const Appointment&) const = default;
  };
  enum class Stage : std::uint8_t { idle, armed, due, played, done };
  struct Progress {
    Stage stage = Stage::idle;
    StepPlayed played;
  };

  void enlist(StepId step);
  void arm(const Cluster& cluster, StepId step);
  void make_due(Instant now, StepId step);
  void review_watches(const Cluster& cluster, Stir stir);
  void play_step(Cluster& cluster, StepId step);
  void check(const Cluster& cluster, StepId step, const scenario::Expectation& expectation);
  void release(Cluster& cluster, StepId step);
  void advance_roll(Cluster& cluster, StepId step);
  void finish(Instant now, StepId step);
  void fail(Instant now, StepId step, decltype(ExpectationResult::what) why);

  std::shared_ptr<const std::vector<scenario::Step>> steps_;
  std::vector<Progress> progress_;
  std::set<Appointment> agenda_;
  std::array<std::map<StepId, Watch>, raw(Stir::news) + 1> watches_;  // by what they wait for
  std::size_t watch_count_ = 0;
  std::set<StepId> listeners_;  // waiting for a message
  std::map<StepId, Script> rolls_;
  bool abandoned_ = false;

  std::vector<std::shared_ptr<const ClusterStatus>> snapshots_;
  std::vector<ExpectationResult> expectations_;
  std::vector<AdminResult> admin_;
  std::vector<IdleStep> idle_steps_;
};

}  // namespace highwater::cluster
