// What the flags of `fuzz` come to.
#pragma once

#include "explore/fuzz/campaign.hpp"
#include "tools/cli/commands.hpp"

namespace highwater::cli {

// Each throws a UserError that names the flag at fault.
[[nodiscard]] explore::Limits limits_of(const FuzzArguments& arguments);
// Without a scenario.
[[nodiscard]] explore::Plan plan_of(const FuzzArguments& arguments);
[[nodiscard]] explore::Goal goal_of(const std::optional<std::string>& find);

}  // namespace highwater::cli
