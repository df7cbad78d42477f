// The runs that stand for a hazard: each victim that is unlike the others, at the worst moments.
#pragma once

#include <vector>

#include "explore/check/hazard.hpp"

namespace highwater::check {

struct Trial {
  scenario::Scenario scenario;
  bool takes_the_quorum = false;  // no majority of the voters is left to the other servers
  bool seeks_only_loss = false;   // and so is needless once there is one
  bool is_second_look = false;
};

// Longer than any failover takes on that cluster. An outage that lasts so long waits for its fault
// to end.
[[nodiscard]] Duration longest_failover(const scenario::Scenario& scenario);

// `subject` has no timeline, and its first topic has one partition. Not for cluster-outage.
[[nodiscard]] std::vector<Trial> trials_of(Hazard hazard, const scenario::Scenario& subject);

}  // namespace highwater::check
