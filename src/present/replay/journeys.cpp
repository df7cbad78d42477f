#include "present/replay/journeys.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace highwater::replay {
namespace {

// Retries can go on for minutes. After so many steps, only what becomes of the record is added.
constexpr std::size_t most_steps = 48;
constexpr Offset beyond_any_log{std::numeric_limits<std::int64_t>::max()};

Journeys::Record newest_of(PartitionId partition, const Records& records) {
  return {partition, records.producer, records.end() - 1};
}

bool is_outcome(Journeys::Stage stage) {
  using enum Journeys::Stage;
  return contains(std::array{appended, copied, committed, acknowledged, failed, dropped, deleted,
                             mirrored, replicated, marked_committed, marked_aborted, compacted},
                  stage);
}

}  // namespace

Journeys::Journeys(std::span<const PartitionId> followed, std::span<const audit::Finding> findings,
                   std::size_t budget)
    : budget_(budget + findings.size() + followed.size()) {
  for (const PartitionId id : followed) batches_seen_[id] = 0;
  for (const audit::Finding& finding : findings) {
    if (finding.record && finding.partition)
      wanted_.push_back(newest_of(*finding.partition, *finding.record));
  }
  std::ranges::sort(wanted_);
}

void Journeys::hear(const Observation& observation, const cluster::Cluster& cluster) {
  const auto step = [&](Stage stage, Error error = Error::none) {
    return Step{observation.at, stage, observation.node, error};
  };
  std::visit(
      Overloaded{
          [&](const BatchMoved& moved) { note_move(observation.node, moved); },
          [&](const BatchAppended& appended) { note_append(observation, appended); },
          [&](const HighWatermarkMoved& moved) { note_commit(observation, moved); },
          [&](const LogCut& cut) { note_cut(observation, cut); },
          [&](const LogCleaned& cleaned) {
            if (const auto* stored = cluster.nodes.stored_log(observation.node, cleaned.partition))
              note_cleaning(observation, cleaned, *stored);
          },
          [&](const RecordsMirrored& read) { note_pick_up(observation, read); },
          [&](const RecordsAcked& acked) { note_answer(observation, acked); },
          [&](const RecordsFailed& failed) {
            if (failed.partition)
              add_step(*failed.partition, failed.records, step(Stage::failed, failed.error));
          },
          [&](const RecordsConsumed& read) {
            add_step(read.partition, read.records, step(Stage::consumed));
          },
          [](const auto&) {},
      },
      observation.fact);
}

// A file reaches the disk front first, so each log is done with at its first copy that has not.
void Journeys::look_around(const cluster::Cluster& cluster) {
  for (auto copy = unflushed_.begin(); copy != unflushed_.end();) {
    const auto [node, partition, offset] = copy->first;
    if (cluster.nodes.is_on_disk(node, partition, offset)) {
      add_step(copy->second, {cluster.now(), Stage::flushed, node});
      copy = unflushed_.erase(copy);
    } else {
      copy = unflushed_.upper_bound({node, partition, beyond_any_log});
    }
  }
}

void Journeys::begin(const BatchMoved& moved) {
  const Records& records = moved.batch.records;
  const auto seen = batches_seen_.find(moved.partition);
  if (seen == batches_seen_.end()) return;
  std::int64_t& records_seen = records_seen_[{moved.partition, records.producer}];
  if (records.end() <= records_seen) return;  // a retry
  records_seen = records.end();

  const Record newest = newest_of(moved.partition, records);
  const Instant offered_at = take_offer_time(newest, moved.batch);
  const auto wanted =
      std::ranges::lower_bound(wanted_, Record{moved.partition, records.producer, records.first});
  const std::int64_t ordinal = seen->second++;
  const bool is_wanted = wanted != wanted_.end() && *wanted <= newest;
  if (!is_wanted && ordinal % stride_ != 0) return;
  journeys_[newest] = {.batch = records,
                       .ordinal = is_wanted ? 0 : ordinal,
                       .steps = {{offered_at, Stage::offered, records.producer}}};
  while (journeys_.size() > budget_) {
    stride_ *= 2;
    std::erase_if(journeys_, [&](const auto& each) { return each.second.ordinal % stride_ != 0; });
  }
}

// A mirror's copy has the timestamp of its original, and not of its own send().
Instant Journeys::take_offer_time(const Record& newest, const Batch& batch) {
  const auto first = picked_up_at_.lower_bound({newest.partition, newest.producer, 0});
  const auto own = picked_up_at_.lower_bound(newest);
  if (own == picked_up_at_.end() || own->first.partition != newest.partition ||
      own->first.producer != newest.producer)
    return batch.timestamp;
  picked_up_at_.erase(first, own);
  return own->second;
}

void Journeys::note_move(NodeId node, const BatchMoved& moved) {
  constexpr std::array stages{Stage::sent,     Stage::received, Stage::queued,
                              Stage::dequeued, Stage::parked,   Stage::answered};
  if (moved.stage == BatchMoved::Stage::sent) begin(moved);
  add_step(moved.partition, moved.batch.records,
           {moved.at, stages.at(raw(moved.stage)), node, moved.error});
}

void Journeys::note_append(const Observation& observation, const BatchAppended& appended) {
  if (appended.batch.is_hole) return;
  if (appended.batch.is_marker()) {
    note_marker(observation, appended);
    return;
  }
  const Record record = newest_of(appended.partition, appended.batch.records);
  const auto journey = journeys_.find(record);
  if (journey == journeys_.end()) return;
  const Offset offset = appended.batch.end_offset() - 1;
  if (!journey->second.offset) journey->second.offset = offset;
  add_step(record, {observation.at, appended.leads ? Stage::appended : Stage::copied,
                    observation.node, Error::none, offset});
  const Copy copy{observation.node, appended.partition, offset};
  uncommitted_[copy] = unflushed_[copy] = uncompacted_[copy] = record;
  if (appended.batch.kind != Batch::Kind::transactional) return;
  unmarked_[copy] = {record, appended.batch.producer_id};
  transactional_.insert(record.producer);
}

void Journeys::note_marker(const Observation& observation, const BatchAppended& appended) {
  const Batch& marker = appended.batch;
  const Stage stage =
      marker.kind == Batch::Kind::commit_marker ? Stage::marked_committed : Stage::marked_aborted;
  const auto last = unmarked_.lower_bound({observation.node, appended.partition, beyond_any_log});
  for (auto copy = unmarked_.lower_bound({observation.node, appended.partition, Offset{}});
       copy != last;) {
    const auto [record, producer] = copy->second;
    const bool is_ended = producer == marker.producer_id;
    if (is_ended && appended.leads) add_step(record, {observation.at, stage, observation.node});
    copy = is_ended ? unmarked_.erase(copy) : std::next(copy);
  }
}

void Journeys::note_cleaning(const Observation& observation, const LogCleaned& cleaned,
                             const log::StoredLog& stored) {
  const auto is_gone = [&](Offset offset) {
    const std::size_t index = stored.batches.find(offset);
    return index == stored.batches.size() || stored.batches[index].batch.is_hole ||
           stored.batches[index].batch.base_offset > offset;
  };
  const auto last = uncompacted_.lower_bound({observation.node, cleaned.partition, cleaned.up_to});
  for (auto copy = uncompacted_.lower_bound(
           {observation.node, cleaned.partition, std::min(stored.first_offset(), cleaned.up_to)});
       copy != last;) {
    if (!is_gone(std::get<Offset>(copy->first))) {
      ++copy;
      continue;
    }
    add_step(copy->second, {observation.at, Stage::compacted, observation.node});
    unflushed_.erase(copy->first);
    copy = uncompacted_.erase(copy);
  }
}

// A follower's copy waits too, since the follower may be the leader by then.
void Journeys::note_commit(const Observation& observation, const HighWatermarkMoved& moved) {
  const auto first = uncommitted_.lower_bound({observation.node, moved.partition, Offset{}});
  const auto last =
      uncommitted_.lower_bound({observation.node, moved.partition, moved.high_watermark});
  for (auto copy = first; moved.leads && copy != last; ++copy) {
    const Stage stage =
        transactional_.contains(copy->second.producer) ? Stage::replicated : Stage::committed;
    add_step(copy->second, {observation.at, stage, observation.node});
  }
  uncommitted_.erase(first, last);
}

void Journeys::note_pick_up(const Observation& observation, const RecordsMirrored& read) {
  const auto copy_of = [&](std::int64_t number) {
    return Record{read.copied_to, observation.node,
                  read.first_copy + (number - read.records.first)};
  };
  if (batches_seen_.contains(read.copied_to))
    picked_up_at_[copy_of(read.records.end() - 1)] = observation.at;
  const auto last = journeys_.upper_bound(newest_of(read.partition, read.records));
  for (auto each =
           journeys_.lower_bound({read.partition, read.records.producer, read.records.first});
       each != last; ++each) {
    add_step(each->first, {observation.at, Stage::picked_up, observation.node});
    originals_[copy_of(each->first.number)] = each->first;
  }
}

void Journeys::note_answer(const Observation& observation, const RecordsAcked& acked) {
  const Records& records = acked.records;
  add_step(acked.partition, records, {observation.at, Stage::acknowledged, observation.node});
  const auto first = originals_.lower_bound({acked.partition, records.producer, records.first});
  const auto last = originals_.lower_bound({acked.partition, records.producer, records.end()});
  for (auto copy = first; copy != last; ++copy)
    add_step(copy->second, {observation.at, Stage::mirrored, observation.node});
  originals_.erase(first, last);
}

void Journeys::note_cut(const Observation& observation, const LogCut& cut) {
  const Stage stage = cut.cause == LogCut::Cause::deleted ? Stage::deleted : Stage::dropped;
  for (const Batch& batch : *cut.removed) {
    if (!batch.has_records()) continue;
    add_step(cut.partition, batch.records, {observation.at, stage, observation.node});
    const Copy copy{observation.node, cut.partition, batch.end_offset() - 1};
    uncommitted_.erase(copy);
    unflushed_.erase(copy);
    uncompacted_.erase(copy);
    unmarked_.erase(copy);
  }
}

void Journeys::add_step(PartitionId partition, const Records& records, const Step& step) {
  const auto last = journeys_.upper_bound(newest_of(partition, records));
  for (auto each = journeys_.lower_bound({partition, records.producer, records.first});
       records.count > 0 && each != last; ++each)
    add_step(each->first, step);
}

void Journeys::add_step(const Record& record, const Step& step) {
  const auto journey = journeys_.find(record);
  if (journey == journeys_.end()) return;
  std::vector<Step>& steps = journey->second.steps;
  if (steps.size() < most_steps * (is_outcome(step.stage) ? 2 : 1)) steps.push_back(step);
}

}  // namespace highwater::replay
