#pragma once

#include <vector>

#include "explore/fuzz/drills.hpp"
#include "explore/stop.hpp"

namespace highwater::explore {

inline constexpr std::int64_t runs_per_tree = 24;

struct TreeReport {
  Tally tally;
  std::vector<Discovery> discoveries;  // not yet shrunk; no two with one key
};

using OnDiscovery = std::function<void(const Discovery&)>;

// The unit of work: some runs from time 0, and forks of them from protocol states that are new to
// this tree. It depends on nothing but the plan, its index and its number of runs.
//
// `drills` are the campaign's first runs, of which this tree plays its share.
// `on_discovery` hears of each as it is made.
[[nodiscard]] TreeReport explore_tree(const Plan& plan, std::int64_t index, std::int64_t runs,
                                      const std::vector<Drill>& drills,
                                      const ShouldStop& should_stop,
                                      const OnDiscovery& on_discovery = {});

}  // namespace highwater::explore
