// The planned trials take one course each through their races. Where a fault destroys copies, or
// the settings let any failover lose records, they are played again with other luck: a few times,
// and for far longer once one has been a close call.
#pragma once

#include <optional>
#include <vector>

#include "explore/check/trials.hpp"
#include "explore/fuzz/dice.hpp"
#include "run/result.hpp"

namespace highwater::cluster {
struct Cluster;
}

namespace highwater::check {

class SecondLook {
 public:
  // Of a trial that lost nothing, planned or from next(). `cluster` is as the run has left it.
  void note(const Trial& trial, const cluster::Cluster& cluster, const cluster::Result& result);
  [[nodiscard]] std::optional<Trial> next();

 private:
  explore::Dice dice_{sim::Random{1}};
  std::vector<scenario::Scenario> risky_;
  std::vector<scenario::Scenario> close_calls_;
  int played_ = 0;
};

}  // namespace highwater::check
