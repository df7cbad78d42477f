#pragma once

#include "explore/fuzz/discovery.hpp"
#include "explore/stop.hpp"

namespace highwater::explore {

// Whose settings a scenario has. A user's are left as they are.
enum class Settings : std::uint8_t { users, drawn };

// The smallest scenario found that shows the same symptom, from the same cause, within the goal,
// with what would have prevented it. If told to stop, it returns the best so far, which does not
// count as shrunk.
[[nodiscard]] Discovery shrink(const Discovery& found, const Goal& goal, Settings settings,
                               const ShouldStop& should_stop);

}  // namespace highwater::explore
