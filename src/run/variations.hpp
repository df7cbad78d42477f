// The same scenario with one thing changed, for experiments on a finding.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace highwater::cluster {

// The fixes that could be switched on in its mode, and are not: first those that have shipped.
[[nodiscard]] std::vector<Fix> missing_fixes(const scenario::Scenario& scenario);
// With those on too, and what they build on.
[[nodiscard]] scenario::Scenario with_fixes(scenario::Scenario scenario,
                                            std::span<const Fix> fixes);

// Timing 0 is its own. Each other has either another seed, or steps that come a little earlier or
// later. Replicas stay where they are.
[[nodiscard]] scenario::Scenario with_timing(scenario::Scenario scenario, int timing);

// And its clients, with __consumer_offsets; or for that, with the topics that consumers read. The
// result is not valid if a step names another topic.
[[nodiscard]] scenario::Scenario with_only_topic(scenario::Scenario scenario,
                                                 const std::string& topic);
// No client uses it any more, and a client that is left with none goes.
void take_from_clients(scenario::Scenario& scenario, const std::string& topic);

}  // namespace highwater::cluster
