#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "run/simulation.hpp"
#include "scenario/json/json.hpp"
#include "scenario/load/read.hpp"

namespace highwater::shell {

// A scenario that grows as it is played. Its simulation is at all times what a fresh run of that
// scenario is at the same moment, which is why saving it replays exactly.
class Session {
 public:
  // All that decides a session. It is cheap to keep.
  struct Bookmark {
    struct Revision {
      Instant at;
      std::shared_ptr<const scenario::Scenario> scenario;
    };
    std::vector<Revision> revisions;  // the first is the scenario that it began with
    Instant now;
  };

  enum class Length : std::uint8_t { grows, fixed };

  // The listener gets only ticks. Whatever throws may leave the session half changed.
  Session(scenario::Scenario scenario, Length length, cluster::Listener* listener);

  [[nodiscard]] Instant now() const { return simulation_.now(); }
  [[nodiscard]] const scenario::Scenario& scenario() const { return *revisions_.back().scenario; }
  [[nodiscard]] const cluster::Simulation& simulation() const { return simulation_; }
  [[nodiscard]] Bookmark bookmark() const { return {revisions_, now()}; }
  void restore(const Bookmark& bookmark);

  // Each of these three returns its warnings, or throws Refusal.
  // Without an `at`, the step is for now, and is played once time moves.
  std::vector<std::string> add_step(scenario::Json step);
  // `list` is "producers" or "consumers".
  std::vector<std::string> add_client(std::string_view list, scenario::Json client);
  // As if the scenario had been so from time 0.
  std::vector<std::string> override_with(const scenario::Overrides& overrides);

  // The scenario's duration grows as needed, if it may.
  void run_until(Instant until);
  // Until the end of the first millisecond in which that holds, and at most until `limit`.
  bool run_until(const std::function<bool(const Observation&, const cluster::Cluster&)>& holds,
                 Instant limit);
  // It forgets what was added from then on.
  void go_back_to(Instant then);

  // The rest of the run, with stories. The session stays where it is.
  [[nodiscard]] cluster::Result outcome() const;

 private:
  void revise(scenario::Scenario revised);
  void last_beyond(Instant at);
  void replay_until(Instant until);

  Length length_;
  cluster::Listener* listener_;
  std::vector<Bookmark::Revision> revisions_;
  cluster::Simulation simulation_;
};

// With the warnings that the step brings. Throws Refusal.
[[nodiscard]] scenario::Scenario with_step(const scenario::Scenario& before,
                                           const scenario::Json& step,
                                           std::vector<std::string>& warnings);

}  // namespace highwater::shell
