#include "present/replay/logs.hpp"

#include <algorithm>
#include <utility>

namespace highwater::replay {
namespace {

// A coordinator tells of a change to offsets as it writes it. For so long the commit is waited for.
constexpr Duration time_to_commit = 100ms;

}  // namespace

Logs::Logs(std::span<const PartitionId> followed, const Budget& budget, const ToldMoments& told)
    : decisions(budget.changes),
      progress(budget.frames),
      beliefs(budget.changes),
      epochs(budget.changes),
      files(budget.changes),
      positions(budget.frames / 2),
      patches(budget.patches),
      told_(&told) {
  for (const PartitionId id : followed) partitions[id].track = decisions.add(told.of(id));
}

void Logs::hear(const Observation& observation, const cluster::Cluster& cluster) {
  const NodeId node = observation.node;
  std::visit(
      Overloaded{
          [&](const MetadataCommitted& committed) { note_metadata(cluster, committed.entry); },
          [&](const OffsetsChanged& changed) { note_offsets(cluster.now(), changed); },
          [&](const LogCut& cut) {
            if (Replica* replica = find(node, cut.partition))
              *replica = {replica->track, std::min(replica->acknowledged, cut.to)};
            look_at_replica(cluster, node, cut.partition, true);
          },
          [&](const LogCleaned& cleaned) {
            look_at_replica(cluster, node, cleaned.partition, true);
          },
          [&](const RecordsAcked& acked) {
            const NodeId broker = cluster.layout().node_of(acked.broker, acked.partition);
            Replica* replica = find(broker, acked.partition);
            if (replica == nullptr || !acked.base_offset) return;
            replica->acknowledged =
                std::max(replica->acknowledged, *acked.base_offset + acked.records.count);
            look_at_replica(cluster, broker, acked.partition);
          },
          [&](const RecordsConsumed& read) {
            note_position(cluster, node, read.partition, read.base_offset + read.records.count);
          },
          [&](const RecordsMirrored& read) {
            note_position(cluster, node, read.partition, read.base_offset + read.records.count);
          },
          [&](const PositionMoved& moved) {
            note_position(cluster, node, moved.partition, moved.to);
          },
          [&]<class Observed>(const Observed& fact) {
            if constexpr (is_one_of<Observed, BatchAppended, HighWatermarkMoved, RoleChanged,
                                    LogStartMoved, IsrProposalAccepted>) {
              look_at_replica(cluster, node, fact.partition);
            } else if constexpr (is_one_of<Observed, ProcessEnded, PowerLost, BrokerPhaseChanged,
                                           DirectoryFailed>) {
              look_at_broker(cluster, node);
            }
          },
      },
      observation.fact);
  if (has_new_metadata(cluster, node)) look_at_broker(cluster, node);
}

void Logs::look_around(const cluster::Cluster& cluster) {
  for (const auto& [id, partition] : partitions) look_at_decision(cluster, id);
  for (const auto& [broker, ids] : hosted_) look_at_broker(cluster, broker);
  look_at_commits(cluster);
  look_at_positions(cluster);
}

Logs::Replica* Logs::find(NodeId broker, PartitionId id) {
  const auto partition = partitions.find(id);
  if (partition == partitions.end()) return nullptr;
  const auto replica = partition->second.replicas.find(broker);
  return replica == partition->second.replicas.end() ? nullptr : &replica->second;
}

void Logs::note_metadata(const cluster::Cluster& cluster, const MetadataEntry& entry) {
  entry.for_each<PartitionRecord>(
      [&](const PartitionRecord& changed) { look_at_decision(cluster, changed.partition); });
  entry.for_each<RemoveTopicRecord>([&](const RemoveTopicRecord& removed) {
    for (const PartitionId id : removed.topic->partitions) {
      look_at_decision(cluster, id);
      for (const auto& [broker, node] : cluster.layout().brokers(cluster.layout().site_of(id)))
        look_at_replica(cluster, node, id);
    }
  });
}

void Logs::look_at_decision(const cluster::Cluster& cluster, PartitionId id) {
  const auto partition = partitions.find(id);
  const std::vector<cluster::Change>& history = cluster.event_log.history(id);
  if (partition == partitions.end() || history.empty()) return;
  const cluster::Change& last = history.back();
  decisions.set(partition->second.track, cluster.now(),
                {history.size() > 1 ? history[history.size() - 2].state : nullptr, last.state,
                 last.reason, cluster.has(id) ? cluster.observer_of(id).min_isr(id) : 0});
  for (const BrokerId broker : last.state->replicas) {
    const NodeId node = cluster.layout().node_of(broker, id);
    const auto [replica, is_new] = partition->second.replicas.try_emplace(node);
    if (!is_new) continue;
    replica->second.track = progress.add(told_->of(id));
    beliefs.add(told_->of(id));
    epochs.add(told_->of(id));
    files.add(told_->of(id));
    hosted_[node].push_back(id);
    look_at_replica(cluster, node, id);
  }
}

void Logs::look_at_replica(const cluster::Cluster& cluster, NodeId broker, PartitionId id,
                           bool is_rewritten) {
  Replica* replica = find(broker, id);
  if (replica == nullptr) return;
  patches.look_at(cluster, broker, id, is_rewritten);
  const Extent extent = extent_of(cluster, broker, id);
  // An acknowledgement can arrive after its records have gone, and is not one of their successors.
  replica->acknowledged = std::min(replica->acknowledged, extent.end);
  progress.set(replica->track, cluster.now(), {extent, replica->acknowledged});
  files.set(replica->track, cluster.now(), files_of(cluster, broker, id));
  beliefs.set(replica->track, cluster.now(), belief_of(cluster, broker, id));
  if (const log::StoredLog* stored = cluster.nodes.stored_log(broker, id)) {
    extend(replica->runs, *stored, std::exchange(replica->scanned, extent.end));
  } else {
    *replica = {replica->track};
  }
  epochs.set(replica->track, cluster.now(), replica->runs);
}

void Logs::look_at_broker(const cluster::Cluster& cluster, NodeId broker) {
  const auto hosted = hosted_.find(broker);
  if (hosted == hosted_.end()) return;
  for (const PartitionId id : hosted->second) look_at_replica(cluster, broker, id);
}

void Logs::look_at_commits(const cluster::Cluster& cluster) {
  for (GroupId group{}; raw(group) < cluster.layout().names()->groups.size(); group = next(group)) {
    if (is_being_written(cluster.now(), group)) continue;
    for (const auto& [id, committed] : cluster.audit_of(group).groups().book(group).offsets)
      move_reader(cluster.now(), {group, true}, id, committed.offset);
  }
  for (const auto& [id, partition] : partitions) {
    for (const auto& [reader, track] : partition.readers) {
      if (!reader.committed) continue;
      const GroupId group = std::get<GroupId>(reader.who);
      if (!cluster.audit_of(group).groups().book(group).offsets.contains(id) &&
          !is_being_written(cluster.now(), group))
        positions.set(track, cluster.now(), std::nullopt);
    }
  }
}

// A consumer passes markers and aborted records without a word to its application.
void Logs::look_at_positions(const cluster::Cluster& cluster) {
  for (const auto& [place, node] : last_to_read_) {
    const auto& [id, reader] = place;
    const auto* app = cluster.nodes.find<apps::ConsumerApp>(node);
    if (app == nullptr || !app->is_idle()) continue;
    const std::size_t track = partitions.at(id).readers.at(reader);
    const std::optional<Offset> shown = positions[track].back().value;
    const std::optional<Offset> own = app->consumer().position(id);
    if (shown && own > shown) positions.set(track, cluster.now(), own);
  }
}

bool Logs::is_being_written(Instant now, GroupId group) const {
  const auto changed = offsets_changed_at_.find(group);
  return changed != offsets_changed_at_.end() && now < changed->second + time_to_commit;
}

// A group without members has no position of its own: its next member starts from what is stored.
void Logs::note_offsets(Instant now, const OffsetsChanged& changed) {
  using enum OffsetsChanged::Cause;
  offsets_changed_at_[changed.group] = now;
  for (const auto& [id, committed] : changed.offsets) {
    move_reader(now, {changed.group, true}, id,
                changed.cause == reset ? std::optional{committed.offset} : std::nullopt);
    if (changed.cause == reset || changed.cause == expired_when_empty)
      move_reader(now, {changed.group}, id, std::nullopt);
  }
}

void Logs::note_position(const cluster::Cluster& cluster, NodeId consumer, PartitionId id,
                         Offset at) {
  const std::optional<GroupId> group =
      cluster.layout().node(consumer).group ? cluster.nodes.group_of(consumer) : std::nullopt;
  const Reader reader = group ? Reader{*group} : Reader{consumer};
  move_reader(cluster.now(), reader, id, at);
  if (cluster.layout().has_transactions() && partitions.contains(id) &&
      partitions[id].readers.contains(reader))
    last_to_read_[{id, reader}] = consumer;
}

void Logs::move_reader(Instant now, Reader reader, PartitionId id, std::optional<Offset> to) {
  constexpr std::size_t most_readers = 6;
  const auto partition = partitions.find(id);
  if (partition == partitions.end()) return;
  std::map<Reader, std::size_t>& readers = partition->second.readers;
  if (!readers.contains(reader)) {
    if (!to || readers.size() == most_readers) return;
    readers[reader] = positions.add(told_->of(id));
  }
  positions.set(readers[reader], now, to);
}

bool Logs::has_new_metadata(const cluster::Cluster& cluster, NodeId node) {
  const auto* server = cluster.nodes.find<broker::Server>(node);
  if (server == nullptr || server->broker() == nullptr) return false;
  const MetadataOffset end = server->broker()->replicas().metadata().end_offset;
  return std::exchange(metadata_seen_[node], end) != end;
}

}  // namespace highwater::replay
