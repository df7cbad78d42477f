#include "apps/mirror/offset_sync_store.hpp"

#include <algorithm>

namespace highwater::mirror {
namespace {

// No log is long enough for higher powers to differ.
std::int64_t two_to_the(std::size_t power) {
  return std::int64_t{1} << std::min<std::size_t>(power, 61);
}

}  // namespace

void OffsetSyncStore::add(const MirrorRecord& sync, bool keeps_older) {
  const Sync latest{sync.upstream, sync.downstream};
  const auto [entry, is_first] = partitions_.try_emplace(sync.partition);
  Syncs& syncs = entry->second;
  if (is_first || !keeps_older || latest.upstream < syncs[0].upstream) {
    syncs.fill(latest);
  } else {
    push(syncs, latest);
  }
}

// OffsetSyncStore.updateSyncArray. Each place whose sync has grown too old for the place before
// takes the oldest of the former syncs that is recent enough, and apart from both its neighbours.
void OffsetSyncStore::push(Syncs& syncs, const Sync& latest) {
  const Syncs former = syncs;
  const auto is_recent = [&](const Sync& sync, std::size_t place) {
    return syncs.at(place - 1).upstream - sync.upstream <= two_to_the(place - 1);
  };
  const auto are_apart = [](const Sync& newer, std::size_t its_place, const Sync& older) {
    return newer == older ||
           newer.upstream - older.upstream >= two_to_the(std::max<std::size_t>(its_place, 2) - 2);
  };
  Sync replacement = syncs[0] = latest;
  std::size_t offered = 0;
  for (std::size_t place = 1; place < syncs.size(); ++place) {
    for (bool looks_further = true; looks_further;) {
      const Sync& candidate = former.at(offered);
      const bool clears_newer = are_apart(syncs.at(place - 1), place - 1, candidate);
      const bool clears_older =
          place + 1 == syncs.size() || are_apart(candidate, place, syncs.at(place + 1));
      const bool fits = is_recent(candidate, place) && clears_newer && clears_older;
      const bool is_spent =
          !clears_newer || (offered + 1 < former.size() && candidate == former.at(offered + 1));
      if (fits) replacement = candidate;
      if (fits || is_spent) ++offered;
      looks_further = is_spent && offered < place;
    }
    if (is_recent(syncs.at(place), place)) return;
    syncs.at(place) = replacement;
  }
}

// OffsetSyncStore.translateDownstream. Nothing says that the records after a sync were copied, so
// the next offset is as far as it may go. Older releases assumed that all were, and before
// KAFKA-12635 also that two logs without any sync are alike.
std::optional<Offset> OffsetSyncStore::translate(const Rules& rules, PartitionId partition,
                                                 Offset upstream) const {
  const auto entry = partitions_.find(partition);
  if (entry == partitions_.end())
    return rules.translates_only_by_syncs ? std::nullopt : std::optional{upstream};
  const auto* const sync = std::ranges::find_if(
      entry->second, [upstream](const Sync& each) { return each.upstream <= upstream; });
  if (sync == entry->second.end()) return std::nullopt;
  const std::int64_t step = upstream - sync->upstream;
  return sync->downstream + (rules.translates_cautiously ? std::min<std::int64_t>(step, 1) : step);
}

}  // namespace highwater::mirror
