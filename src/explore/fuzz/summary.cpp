#include "explore/fuzz/summary.hpp"

#include <algorithm>
#include <set>

#include "explore/fuzz/tree.hpp"

namespace highwater::explore {
namespace {

constexpr std::ptrdiff_t most_unexplained_alike = 12;

// A permitted loss is known by what permits it and by what prevents it.
bool have_one_cause(const Discovery& one, const Discovery& other) {
  if (one.known_bug || other.known_bug)
    return one.known_bug && other.known_bug && one.known_bug->fix == other.known_bug->fix;
  if (one.is_unexplained() || other.is_unexplained()) return one.scenario == other.scenario;
  const bool have_one_remedy =
      one.remedies && !one.remedies->empty() && one.remedies == other.remedies;
  if (one.topics == other.topics) return one.signature == other.signature || have_one_remedy;
  if (one.signature != other.signature) return false;
  return !one.symptom.kind || one.symptom.permitted_by == Permit::controller_storage ||
         (have_one_remedy &&
          (count_faults(one.scenario) == 1) == (count_faults(other.scenario) == 1));
}

// The same loss on a topic as a whole, where its class has told it.
bool repeats(const Discovery& later, const Discovery& earlier) {
  return !later.partition_class && !later.symptom.is_violation() &&
         later.signature == earlier.signature && contains(earlier.topics, later.symptom.topic);
}

}  // namespace

bool Summary::has_room_for(const Case& added) const {
  return std::ranges::count(cases, added.key, &Case::key) <
         (added.was_unexplained ? most_unexplained_alike : 1);
}

std::int64_t Summary::last_tree_of_drills() const {
  return std::max<std::int64_t>(zone_losses - 1, 0) / runs_per_tree;
}

bool Summary::is_done() const {
  std::set<std::optional<std::size_t>> weak;
  for (const Case& each : cases) {
    if (each.is_weakness && (classes == 0 || each.discovery.partition_class))
      weak.insert(each.discovery.partition_class);
  }
  return !keep_going && std::ssize(weak) >= std::max<std::int64_t>(classes, 1);
}

std::int64_t Summary::zone_losses_left_out() const {
  return shard.count == 1 ? zone_losses - tally.zone_losses : 0;
}

std::vector<Discovery> Summary::findings() const {
  std::vector<Discovery> found;
  for (const Case& each : cases) {
    const Discovery& added = each.discovery;
    const auto same = std::ranges::find_if(found, [&](const Discovery& earlier) {
      return have_one_cause(earlier, added) || repeats(added, earlier);
    });
    add_topics(same == found.end() ? found.emplace_back(added) : *same, added.topics);
  }
  std::ranges::stable_partition(found, [](const Discovery& each) { return !each.known_bug; });
  return found;
}

std::vector<std::pair<Fix, std::int64_t>> runs_by_bug(const Tally& tally) {
  std::vector<std::pair<Fix, std::int64_t>> bugs;
  for (std::size_t index = 0; index < tally.known_bugs.size(); ++index) {
    if (tally.known_bugs.at(index) > 0)
      bugs.emplace_back(static_cast<Fix>(index), tally.known_bugs.at(index));
  }
  std::ranges::stable_sort(bugs, std::greater{}, &std::pair<Fix, std::int64_t>::second);
  return bugs;
}

Summary merge(const std::vector<Summary>& shards) {
  const Summary& first = shards.front();
  Summary whole{.campaign = first.campaign,
                .seed = first.seed,
                .goal = first.goal,
                .keep_going = first.keep_going,
                .faults = first.faults,
                .classes = first.classes,
                .caveats = first.caveats,
                .zone_losses = first.zone_losses};
  std::multimap<std::int64_t, const Case*> cases;
  for (const Summary& shard : shards) {
    for (const Case& each : shard.cases) cases.emplace(each.tree, &each);
  }
  std::int64_t last_tree = unlimited;
  for (const auto& [tree, each] : cases) {
    if (tree > last_tree) break;
    if (whole.has_room_for(*each)) whole.cases.push_back(*each);
    if (whole.is_done())
      last_tree = std::min(last_tree, std::max(tree, whole.last_tree_of_drills()));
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
