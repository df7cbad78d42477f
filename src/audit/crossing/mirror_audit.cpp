#include "audit/crossing/mirror_audit.hpp"

#include "audit/permits.hpp"

namespace highwater::audit {
namespace {

// A request that its producer gave up on can still arrive after settling has ended the mirror.
RecordBag stragglers(const Holdings& holdings, PartitionId source, Offset copied_below) {
  RecordBag late;
  const log::BatchList& batches = holdings.log_of(source).batches();
  for (std::size_t index = batches.size();
       index > 0 && batches[index - 1].batch.base_offset >= copied_below; --index) {
    holdings.provenance().for_each_origin(place_of(source, batches[index - 1].batch.records),
                                          [&](const Origin& origin) { late.insert(origin); });
  }
  return late - holdings.acked(source);
}

// A position means nothing once its topic, or the one that holds it, has been deleted.
bool promises_one_copy(const Holdings& holdings, NodeId mirror, PartitionId source) {
  const auto positions = holdings.setup().exactly_once.find(mirror);
  return positions != holdings.setup().exactly_once.end() && !holdings.was_deleted(source) &&
         !holdings.was_deleted(positions->second);
}

}  // namespace

MirrorAudit::MirrorAudit(const CrossingSetup& setup) {
  for (const NodeId mirror : setup.mirrors) accounts_[mirror].id = mirror;
  for (const auto& [mirror, source, remote] : setup.routes) {
    routes_[{mirror, source}] = {.remote = remote, .has_begun = contains(setup.owing_all, mirror)};
    sources_[{mirror, remote}] = source;
  }
}

void MirrorAudit::note(const Holdings& holdings, const Observation& observation,
                       const PositionMoved& moved) {
  const auto entry = routes_.find({observation.node, moved.partition});
  if (entry == routes_.end()) return;
  Route& route = entry->second;
  if (!route.has_begun) {
    if (moved.cause != PositionMoved::Cause::committed)
      route.not_owed = holdings.between(moved.partition, Offset{}, moved.to);
  } else if (moved.cause != PositionMoved::Cause::committed && !route.jumped_at &&
             moved.to > moved.from.value_or(route.copied_below)) {
    route.jumped_at = observation.at;
  }
  route.copied_below = moved.to;
}

// A copy keeps its record's timestamp. A record that is copied again has not been waiting.
void MirrorAudit::note(const Holdings& holdings, const Observation& observation,
                       const RecordsAcked& acked) {
  const auto source = sources_.find({observation.node, acked.partition});
  if (source == sources_.end()) return;
  const std::optional<Offset> end =
      holdings.provenance().source_end(place_of(acked.partition, acked.records));
  if (!end) return;
  Route& route = routes_.at({observation.node, source->second});
  route.has_begun = true;
  route.copied_below = *end;
  if (acked.last_offered_at <= route.newest_copied) return;
  const Instant waiting_since =
      std::max(acked.first_offered_at, std::exchange(route.newest_copied, acked.last_offered_at));
  Duration& longest = accounts_.at(observation.node).max_lag;
  longest = std::max(longest, observation.at - waiting_since);
}

MirrorAccount MirrorAudit::account(const Holdings& holdings, NodeId mirror) const {
  MirrorAccount account = accounts_.at(mirror);
  for (const auto& [key, route] : routes_) {
    if (key.first != mirror) continue;
    const CommittedLog& source = holdings.log_of(key.second);
    account.lag += std::max<std::int64_t>(
        source.end() - next_to_copy(holdings.setup(), mirror, source, route.copied_below), 0);
  }
  return account;
}

// A copy that the target has acknowledged and lost is a finding of the target's own audit.
RecordBag MirrorAudit::close(const Holdings& holdings, const FinishedRoutes& finished, Instant now,
                             Findings& findings) {
  const RecordBag aborted = holdings.aborted();
  RecordBag uncopied;
  for (const auto& [key, route] : routes_) {
    const auto [mirror, source] = key;
    const Holdings::Kept held = holdings.kept(source);
    const Holdings::Kept copied = holdings.kept(route.remote, mirror);
    RecordBag missing = held.records - copied.records - route.not_owed;
    if (finished.contains(key))
      missing = missing - stragglers(holdings, source, route.copied_below);
    MirrorAccount& account = accounts_.at(mirror);
    account.mirrored += copied.records.size();
    account.missing += missing.size();
    const std::int64_t duplicates =
        std::max<std::int64_t>(copied.extra_copies - held.extra_copies, 0);
    const RecordBag orphans = copied.records - held.records;
    account.duplicated += duplicates;
    account.orphaned += orphans.size();

    const Excuse own = holdings.excuse_of(source);
    const Excuse either = own ? own : holdings.excuse_of(route.remote);
    const bool reads_committed = contains(holdings.setup().reading_committed, mirror);
    (orphans & aborted)
        .report({.kind = FindingKind::aborted_copy,
                 .permitted_by = permits::for_aborted_copy(reads_committed, own),
                 .at = now,
                 .mirror = mirror},
                findings);
    if (duplicates > 0 && copied.first_again && promises_one_copy(holdings, mirror, source)) {
      const Origin& first = *copied.first_again;
      findings.add({.kind = FindingKind::mirror_duplicate,
                    .partition = first.partition,
                    .permitted_by = either,
                    .count = duplicates,
                    .at = now,
                    .record = Records{first.producer, 1, first.first},
                    .mirror = mirror});
    }
    const RecordBag never_arrived = missing - holdings.acked(route.remote, mirror);
    if (finished.contains(key)) {
      never_arrived.report({.kind = FindingKind::mirror_gap,
                            .permitted_by = either,
                            .at = route.jumped_at.value_or(now),
                            .mirror = mirror},
                           findings);
    } else {
      uncopied |= never_arrived;
    }
  }
  return uncopied;
}

}  // namespace highwater::audit
