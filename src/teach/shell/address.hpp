// Which of a scenario's clusters a command is meant for. Each of these throws Refusal.
#pragma once

#include <string_view>

#include "scenario/scenario.hpp"
#include "teach/shell/words.hpp"

namespace highwater::shell {

[[nodiscard]] SiteId cluster_named(const scenario::Scenario& scenario, std::string_view name);

// The one that a tool's --bootstrap-server stands for: "west", "west:9092", or a host with that
// name as a part, such as "kafka-west-1.example.com:9092". Where clusters have no names, any
// address will do.
[[nodiscard]] SiteId cluster_addressed(const scenario::Scenario& scenario, std::string_view tool,
                                       Words options);

}  // namespace highwater::shell
