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
  std::uint64_t key = 0;         // the discovery's, before shrinking
  bool was_unexplained = false;  // likewise
  bool is_weakness = false;      // see Summary::is_done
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
  FaultKinds faults = default_fault_kinds();
  std::int64_t classes = 0;          // of the user's partitions
  std::vector<std::string> caveats;  // the scenario's warnings that could change a verdict
  std::int64_t zone_losses = 0;      // the drills that the whole campaign has to play
  std::int64_t wall_ms = 0;
  Tally tally;
  std::vector<Case> cases;  // in order of tree
  // Only a shard that can stop early keeps these. Another may have had reason to stop earlier.
  std::map<std::int64_t, Tally> tallies_by_tree;

  // Whether it is news. Violations that are unexplained and look alike may each have a cause of
  // their own, so several are kept.
  [[nodiscard]] bool has_room_for(const Case& added) const;
  // Whether it has what it came for: a weakness, and one for each class if there are any. A known
  // bug is none, unless it was asked for by --find or --without.
  [[nodiscard]] bool is_done() const;
  // No campaign ends before it, however much it has found.
  [[nodiscard]] std::int64_t last_tree_of_drills() const;
  // Those that the clock or a signal kept it from playing. Only `merge` can tell that of shards.
  [[nodiscard]] std::int64_t zone_losses_left_out() const;
  // One for each cause, with the topics of all its cases. Known bugs come last.
  [[nodiscard]] std::vector<Discovery> findings() const;
};

// Those that came up, the most frequent first.
[[nodiscard]] std::vector<std::pair<Fix, std::int64_t>> runs_by_bug(const Tally& tally);

// What the whole campaign would have given, had it run in one piece. Each shard must be there once.
[[nodiscard]] Summary merge(const std::vector<Summary>& shards);

}  // namespace highwater::explore
