#include "explore/fuzz/summary.hpp"

#include <algorithm>
#include <set>

namespace highwater::explore {

bool Summary::knows(std::uint64_t first_signature) const {
  return std::ranges::count(cases, first_signature, &Case::first_signature) > 0;
}

std::int64_t Summary::zone_losses_left_out() const {
  const bool should_have_all = shard.count == 1 && (keep_going || cases.empty());
  return should_have_all ? zone_losses - tally.zone_losses : 0;
}

std::vector<const Case*> Summary::distinct_cases() const {
  std::set<std::uint64_t> seen;
  std::vector<const Case*> distinct;
  for (const Case& each : cases) {
    if (seen.insert(each.discovery.signature).second) distinct.push_back(&each);
  }
  return distinct;
}

Summary merge(const std::vector<Summary>& shards) {
  const Summary& first = shards.front();
  Summary whole{.campaign = first.campaign,
                .seed = first.seed,
                .goal = first.goal,
                .keep_going = first.keep_going,
                .caveats = first.caveats,
                .zone_losses = first.zone_losses};
  std::multimap<std::int64_t, const Case*> cases;
  for (const Summary& shard : shards) {
    for (const Case& each : shard.cases) cases.emplace(each.tree, &each);
  }
  const std::int64_t last_tree =
      whole.keep_going || cases.empty() ? unlimited : cases.begin()->first;
  for (const auto& [tree, each] : cases) {
    if (tree <= last_tree && !whole.knows(each->first_signature)) whole.cases.push_back(*each);
  }
  for (const Summary& shard : shards) {
    whole.interrupted |= shard.interrupted;
    whole.wall_ms = std::max(whole.wall_ms, shard.wall_ms);
    if (shard.tallies_by_tree.empty()) whole.tally += shard.tally;
    for (const auto& [tree, tally] : shard.tallies_by_tree) {
      if (tree <= last_tree) whole.tally += tally;
    }
  }
  return whole;
}

}  // namespace highwater::explore
