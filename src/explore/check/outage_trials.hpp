// The runs that stand for cluster-outage. How much is left behind turns on the load, so unlike
// the other hazards it is played on the user's whole scenario.
#pragma once

#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace highwater::check {

struct OutageTrial {
  scenario::Scenario scenario;
  SiteId to{};
  Duration at{};  // of the outage
  // It has few topics, of one partition each, and its groups are behind. So no group is spared by
  // having nothing to skip, and none skips only since a partition is still empty.
  bool is_for_groups = false;
};

// As with_placement, but what it adds draws no caveat when the scenario is saved and read.
[[nodiscard]] scenario::Scenario with_copies_placed(scenario::Scenario scenario);

// Those that mirror it, or else the first of the others.
[[nodiscard]] std::vector<SiteId> destinations_of(const scenario::Scenario& scenario, SiteId lost);

// The topics to which that cluster's applications write: no copies, and none that stands by.
[[nodiscard]] std::vector<std::string> topics_at_stake(const scenario::Scenario& scenario,
                                                       SiteId lost);

// The scenario has no faults. None if that cluster has nothing to lose.
[[nodiscard]] std::vector<OutageTrial> outage_trials(const scenario::Scenario& scenario,
                                                     SiteId lost, Duration max_lag);

[[nodiscard]] std::vector<std::string> assumptions_of_outages(const scenario::Scenario& scenario);

// "east/billing", by where it begins. Empty if it is in no group.
[[nodiscard]] std::string qualified_group_of(const scenario::Consumer& consumer);

[[nodiscard]] bool syncs_offsets(const scenario::Scenario& scenario, const std::string& group,
                                 SiteId to);

}  // namespace highwater::check
