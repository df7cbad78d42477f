#pragma once

#include "run/nodes.hpp"

namespace highwater::cluster {

// Plays what real clients did: the lines of a recording, or those that `serve` adds as they come.
class Visits {
 public:
  explicit Visits(const Blueprint& blueprint) { look_ahead(blueprint); }

  void add(std::string line);
  [[nodiscard]] Instant next_time() const { return next_time_; }
  void play_next(Nodes& nodes);
  // Which the scenario lacks, so it would not play the same run again.
  [[nodiscard]] bool has_had_live_ones() const { return has_had_live_ones_; }
  void abandon() { next_time_ = never; }

 private:
  // Null if there is none.
  [[nodiscard]] const std::string* upcoming(const Blueprint& blueprint) const;
  void look_ahead(const Blueprint& blueprint);

  std::size_t played_ = 0;  // of the recording
  sim::Fifo<std::string> added_;
  Instant next_time_ = never;
  bool has_had_live_ones_ = false;
};

}  // namespace highwater::cluster
