// Waits, while a run settles, for the mirrors to copy what there is.
#pragma once

#include "run/cluster.hpp"

namespace highwater::cluster {

class Copiers {
 public:
  // Call it once no producer has more to write. When they are done it retires the mirrors, which
  // would otherwise copy the probes.
  bool are_done(Cluster& cluster);
  [[nodiscard]] const audit::FinishedRoutes& finished() const { return finished_; }

 private:
  [[nodiscard]] bool have_reached_ends(const Cluster& cluster);

  std::vector<Offset> ends_;  // of the sources of the routes, when this round began
  std::size_t rounds_ = 0;
  bool are_retired_ = false;
  audit::FinishedRoutes finished_;
};

}  // namespace highwater::cluster
