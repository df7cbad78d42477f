// Plays the scenarios of recordings, and tells how they compare.
#pragma once

#include <span>

#include "tools/agreement/comparison.hpp"

namespace highwater::agreement {

struct Trial {
  Recording recording;
  std::uint64_t seeds = 0;  // played, from 1, until the two agreed
  double run_ms = 0;        // the mean wall time of one
  std::vector<Difference> differences;
};

[[nodiscard]] Trial try_seeds(Recording recording, std::uint64_t most_seeds);

// With one of Highwater's own runs in the place of Kafka's. A run has many races, so even a perfect
// model misses some recordings within a few seeds, and this tells how many.
[[nodiscard]] Recording as_played_by_highwater(Recording recording);

// A line for each recording and each difference.
[[nodiscard]] std::string trial_text(const Trial& trial, std::span<const KnownDifference> known);
// In Markdown, as results/conformance.md has it.
[[nodiscard]] std::string trials_page(std::span<const Trial> trials,
                                      std::span<const KnownDifference> known);

// Whether its differences are the known ones, no more and no fewer.
[[nodiscard]] bool is_as_known(const Trial& trial, std::span<const KnownDifference> known);

}  // namespace highwater::agreement
