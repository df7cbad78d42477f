#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "explore/fuzz/plan.hpp"

namespace highwater::explore {

// Takes every `count`th tree, from tree `number - 1` on.
struct Shard {
  std::int64_t number = 1;
  std::int64_t count = 1;
};

// A discovery, shrunk as far as time allowed.
struct Case {
  std::int64_t tree = 0;
  std::uint64_t first_signature = 0;  // before shrinking
  Discovery discovery;
};

// What a campaign, or a shard of one, has come to.
struct Summary {
  std::uint64_t campaign = 0;  // a hash of the plan and its limits: shards of one campaign agree
  std::uint64_t seed = 1;
  Goal goal;
  Shard shard;
  bool keep_going = false;
  bool interrupted = false;
  std::vector<std::string> caveats;  // the scenario's warnings that could change a verdict
  std::int64_t zone_losses = 0;      // that the whole campaign has to play
  std::int64_t wall_ms = 0;
  Tally tally;
  std::vector<Case> cases;  // in order of tree; no two with one first signature
  // Only a shard that stops at its first finding keeps these. Another may have found one earlier.
  std::map<std::int64_t, Tally> tallies_by_tree;

  [[nodiscard]] bool knows(std::uint64_t first_signature) const;
  // Those that the clock or a signal kept it from playing. Only `merge` can tell that of shards.
  [[nodiscard]] std::int64_t zone_losses_left_out() const;
  // Less those that shrank to the same as an earlier one.
  [[nodiscard]] std::vector<const Case*> distinct_cases() const;
};

// What the whole campaign would have given, had it run in one piece. Each shard must be there once.
[[nodiscard]] Summary merge(const std::vector<Summary>& shards);

}  // namespace highwater::explore
