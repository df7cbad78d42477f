#pragma once

#include <optional>

#include "run/listener.hpp"
#include "run/settling.hpp"
#include "run/timeline.hpp"
#include "run/visits.hpp"

namespace highwater::cluster {

// The loop that plays a timeline on a cluster. Its public methods are described at Simulation.
class Run {
 public:
  explicit Run(scenario::Scenario scenario);

  [[nodiscard]] Instant now() const { return cluster_.now(); }
  [[nodiscard]] const Cluster& cluster() const { return cluster_; }
  [[nodiscard]] scenario::Scenario scenario() const;

  void run_until(Instant until, Listener* listener = nullptr);
  void add_step(scenario::Step step);
  [[nodiscard]] Result so_far() const;
  Result finish(Listener* listener);

  // These are for `serve`. It keeps the lines itself, so scenario() lacks them.
  // The lists are those that it has, and may be longer. A client without a role may have gained
  // one.
  void widen(std::vector<scenario::RealClient> clients, scenario::Recording names);
  void add_visit(scenario::Visit visit) { visits_.add(std::move(visit)); }
  void take_deliveries(std::vector<Delivery>& deliveries);
  // When it next has something to play.
  [[nodiscard]] Instant next_time();

 private:
  Instant play_before(Instant until, Listener* listener, bool may_pause = false);
  void play_events(Instant until, Listener* listener);
  Stir hand_on_observations(Listener* listener);
  void take_note(const Observation& observation);
  void note_outages(const Observation& observation);
  void note_replacement(const Observation& observation);
  void settle(Listener* listener);
  [[nodiscard]] bool settles_without_timeline(Listener* listener) const;

  Cluster cluster_;
  Timeline timeline_;
  Visits visits_;
  std::optional<Settling> settling_;
};

}  // namespace highwater::cluster
