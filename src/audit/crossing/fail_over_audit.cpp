#include "audit/crossing/fail_over_audit.hpp"

namespace highwater::audit {

// One step moves its clients one after another.
FailOverAudit::Move& FailOverAudit::move_of(const Observation& observation,
                                            const FailedOver& failed_over) {
  if (moves_.empty() || moves_.back().account.step != failed_over.step)
    moves_.push_back({{.step = failed_over.step, .at = observation.at, .to = observation.site}});
  return moves_.back();
}

// It looks at the topics that the client has used, and at all that are mirrored that way.
void FailOverAudit::note(const Holdings& holdings, const Observation& observation,
                         const FailedOver& failed_over) {
  const CrossingSetup& setup = holdings.setup();
  const CrossingSetup::Client& client = setup.clients.at(observation.node);
  Move& move = move_of(observation, failed_over);
  move.account.clients.push_back(observation.node);
  move.recovering.insert(client.reads_as);
  latest_moves_[observation.node] = moves_.size() - 1;
  if (!client.is_producer) {
    Reader& reader = readers_[client.reads_as];
    reader.has_moved = true;
    for (auto& [id, place] : reader.places)
      place.is_arriving |= setup.sites[raw(id)] == observation.site;
  }

  std::vector<PartitionId> partitions = client.partitions[raw(failed_over.from)];
  for (const CrossingSetup::Route& route : setup.routes) {
    if (setup.sites[raw(route.source)] == failed_over.from &&
        setup.sites[raw(route.remote)] == observation.site)
      partitions.push_back(route.source);
  }
  RecordBag acked;
  for (const PartitionId id : partitions) {
    if (move.partitions.insert(id).second) acked |= holdings.acked(id);
  }
  if (acked.size() > 0) move.left_behind |= acked - holdings.committed_on(observation.site);
  move.account.left_behind = move.left_behind.size();
}

void FailOverAudit::note(const Holdings& /*holdings*/, const Observation& /*observation*/,
                         const GroupOffsetSynced& synced) {
  std::erase_if(translations_, [&](const GroupOffsetSynced& each) {
    return each.group == synced.group && each.partition == synced.partition;
  });
  translations_.push_back(synced);
}

FailOverAudit::Place& FailOverAudit::place_on(const Holdings& holdings, NodeId consumer,
                                              PartitionId partition) {
  Reader& reader = readers_[holdings.setup().clients.at(consumer).reads_as];
  return reader.places.try_emplace(partition, Place{.is_arriving = reader.has_moved}).first->second;
}

void FailOverAudit::note(const Holdings& holdings, const Observation& observation,
                         const PositionMoved& moved) {
  if (!holdings.setup().clients.contains(observation.node)) return;
  Place& place = place_on(holdings, observation.node, moved.partition);
  // Below the start of the log, it is retention that takes records from the group.
  if (moved.cause == PositionMoved::Cause::committed &&
      moved.to >= holdings.log_of(moved.partition).start()) {
    const auto translation =
        std::ranges::find_if(translations_, [&](const GroupOffsetSynced& each) {
          return each.partition == moved.partition && each.downstream == moved.to;
        });
    place.translation =
        translation != translations_.end() ? std::optional{*translation} : std::nullopt;
    place.is_arriving |= place.translation.has_value();
  } else if (moved.from.value_or(Offset{}) <= moved.to) {  // a reset backwards is its doing
    place.translation.reset();
  }
  pass_over(holdings, observation, moved.partition, moved.to);
}

// What it passes over at any other time than on arriving is its cluster's ledger's to count.
void FailOverAudit::pass_over(const Holdings& holdings, const Observation& observation,
                              PartitionId partition, Offset to) {
  Place& place = place_on(holdings, observation.node, partition);
  to = std::min(to, holdings.log_of(partition).end());
  if (to <= place.examined) return;
  const bool has_broken = holdings.log_of(partition).last_break() != nullptr;
  const Offset from = has_broken ? Offset{} : place.examined;
  place.examined = to;
  Reader& reader = readers_.at(holdings.setup().clients.at(observation.node).reads_as);
  RecordBag passed = holdings.between(partition, from, to) - reader.processed - reader.passed;
  reader.passed |= passed;
  const auto move = latest_moves_.find(observation.node);
  if (place.is_arriving && move != latest_moves_.end() && passed.size() > 0)
    skips_.push_back(
        {move->second, observation.node, observation.at, std::move(passed), place.translation});
}

void FailOverAudit::note(const Holdings& holdings, const Observation& observation,
                         const RecordsConsumed& consumed) {
  pass_over(holdings, observation, consumed.partition, consumed.base_offset);
  Place& place = place_on(holdings, observation.node, consumed.partition);
  Reader& reader = readers_.at(holdings.setup().clients.at(observation.node).reads_as);
  place.is_arriving = false;
  place.examined = std::max(place.examined, consumed.base_offset + consumed.records.count);
  const auto move = latest_moves_.find(observation.node);
  holdings.provenance().for_each_origin(
      place_of(consumed.partition, consumed.records), [&](const Origin& origin) {
        const std::int64_t reread =
            reader.processed.insert(origin) - place.processed.insert(origin);
        if (move == latest_moves_.end()) return;
        moves_[move->second].account.reread += reread;
        for (const NodeId client : {observation.node, origin.producer})
          counts_[client].reprocessed += reread;
      });
  if (move != latest_moves_.end()) note_progress(holdings, observation);
}

void FailOverAudit::note(const Holdings& holdings, const Observation& observation,
                         const RecordsAcked& /*acked*/) {
  if (latest_moves_.contains(observation.node)) note_progress(holdings, observation);
}

void FailOverAudit::note_progress(const Holdings& holdings, const Observation& observation) {
  Move& move = moves_[latest_moves_.at(observation.node)];
  if (move.recovering.erase(holdings.setup().clients.at(observation.node).reads_as) > 0 &&
      move.recovering.empty())
    move.account.recovery = observation.at - move.account.at;
}

RecordBag FailOverAudit::still_behind(const Holdings& holdings) const {
  RecordBag behind;
  for (const Move& move : moves_) {
    if (move.account.left_behind > 0)
      behind |= move.left_behind - holdings.committed_on(move.account.to);
  }
  return behind;
}

// A reset skips records by the consumer's own setting. A translation promises not to.
void FailOverAudit::close(const Holdings& holdings, Findings& findings) {
  const RecordBag aborted = holdings.aborted();
  for (const Skip& skip : skips_) {
    const CrossingSetup::Client& client = holdings.setup().clients.at(skip.consumer);
    const RecordBag unread = skip.records - readers_.at(client.reads_as).processed - aborted;
    moves_[skip.move].account.skipped += unread.size();
    counts_[skip.consumer].skipped += unread.size();
    unread.for_each_producer(
        [&](NodeId producer, std::int64_t count) { counts_[producer].skipped += count; });
    if (!skip.translation || client.commits_first) continue;
    const Excuse own = holdings.excuse_of(skip.translation->source);
    Findings by_origin;
    unread.report({.kind = FindingKind::translation_skip,
                   .permitted_by = own ? own : holdings.excuse_of(skip.translation->partition),
                   .at = skip.at,
                   .group = skip.translation->group},
                  by_origin);
    // It promises nothing of what applications wrote among the copies.
    for (const Finding& finding : by_origin.all()) {
      if (finding.partition != skip.translation->partition) findings.add(finding);
    }
  }
}

std::vector<FailOverAccount> FailOverAudit::accounts() const {
  std::vector<FailOverAccount> all;
  all.reserve(moves_.size());
  for (const Move& move : moves_) all.push_back(move.account);
  return all;
}

}  // namespace highwater::audit
