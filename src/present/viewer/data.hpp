// What the viewer in tools/web draws, as JSON. Its `src/data.ts` declares the same shapes. They are
// private to the two, and times in them are microseconds.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "present/report/check.hpp"
#include "present/report/sweep.hpp"
#include "run/simulation.hpp"

namespace highwater::viewer {

// With the viewer itself, a page then stays under 20 MB.
inline constexpr std::size_t most_data_bytes = 19'000'000;

// The result must have its stories. The run is played again, and the listener gets only ticks.
[[nodiscard]] std::string run_data(const cluster::Result& result,
                                   const std::vector<std::string>& caveats = {},
                                   cluster::Listener* listener = nullptr,
                                   std::size_t most_bytes = most_data_bytes);

[[nodiscard]] std::string sweep_data(const report::SweepReport& report,
                                     std::size_t most_bytes = most_data_bytes);

// With a replay of each bad outcome, as far as there is room. Losses come first.
[[nodiscard]] std::string check_data(const check::Findings& findings,
                                     std::size_t most_bytes = most_data_bytes);

}  // namespace highwater::viewer
