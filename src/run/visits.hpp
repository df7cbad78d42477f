#pragma once

#include "run/nodes.hpp"

namespace highwater::cluster {

// Plays what real clients did: the lines of a recording, or the visits that `serve` adds.
class Visits {
 public:
  explicit Visits(const Blueprint& blueprint) { look_ahead(blueprint); }

  void add(scenario::Visit visit);
  [[nodiscard]] Instant next_time() const { return next_time_; }
  void play_next(Nodes& nodes);
  // Which the scenario lacks, so it would not play the same run again.
  [[nodiscard]] bool has_had_live_ones() const { return has_had_live_ones_; }
  void abandon() { next_time_ = never; }

 private:
  scenario::Visit take_next(const Blueprint& blueprint);
  void look_ahead(const Blueprint& blueprint);

  std::size_t played_ = 0;  // of the recording
  sim::Fifo<scenario::Visit> added_;
  Instant next_time_ = never;
  bool has_had_live_ones_ = false;
};

}  // namespace highwater::cluster
