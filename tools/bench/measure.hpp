#pragma once

#include <functional>
#include <vector>

namespace highwater::bench {

using Work = std::function<void()>;

[[nodiscard]] double seconds_for(const Work& work);

struct Cost {
  double seconds = 0;
  double baseline_events = 0;
};

// The quickest of so many rounds, over the quickest of the baseline's between them. What else runs
// on a host only ever adds time, and adds more to a simulation than to a bare loop.
[[nodiscard]] Cost cost_of(int rounds, const Work& work);

// The quickest of so many rounds of each, taken in turn so that all meet the same machine.
[[nodiscard]] std::vector<double> seconds_side_by_side(int rounds, const std::vector<Work>& works);

// Runs it in a child process, whose peak resident size is then that of this work alone. Returns
// that size, in megabytes.
double in_own_process(const Work& work);
[[nodiscard]] double peak_megabytes();

}  // namespace highwater::bench
