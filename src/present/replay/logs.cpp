#include "present/replay/logs.hpp"

#include <algorithm>
#include <utility>

namespace highwater::replay {

Logs::Logs(std::span<const PartitionId> followed, const Budget& budget, const ToldMoments& told)
    : decisions(budget.changes),
      progress(budget.frames),
      beliefs(budget.changes),
      epochs(budget.changes),
      positions(budget.frames / 2),
      told_(&told) {
  for (const PartitionId id : followed) partitions[id].track = decisions.add(told.of(id));
}

void Logs::hear(const Observation& observation, const cluster::Cluster& cluster) {
  const NodeId node = observation.node;
  std::visit(
      Overloaded{
          [&](const MetadataCommitted& committed) {
            committed.entry.for_each<PartitionRecord>([&](const PartitionRecord& changed) {
              look_at_decision(cluster, changed.partition);
            });
          },
          [&](const LogCut& cut) {
            if (Replica* replica = find(node, cut.partition))
              *replica = {replica->track, std::min(replica->acknowledged, cut.to)};
            look_at_replica(cluster, node, cut.partition);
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
            } else if constexpr (is_one_of<Observed, ProcessEnded, PowerLost, BrokerPhaseChanged>) {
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
}

Logs::Replica* Logs::find(NodeId broker, PartitionId id) {
  const auto partition = partitions.find(id);
  if (partition == partitions.end()) return nullptr;
  const auto replica = partition->second.replicas.find(broker);
  return replica == partition->second.replicas.end() ? nullptr : &replica->second;
}

void Logs::look_at_decision(const cluster::Cluster& cluster, PartitionId id) {
  const auto partition = partitions.find(id);
  if (partition == partitions.end() || !cluster.has(id)) return;
  const std::vector<cluster::Change>& history = cluster.event_log.history(id);
  const cluster::Change& last = history.back();
  decisions.set(partition->second.track, cluster.now(),
                {history.size() > 1 ? history[history.size() - 2].state : nullptr, last.state,
                 last.reason, cluster.observer_of(id).min_isr(id)});
  for (const BrokerId broker : last.state->replicas) {
    const NodeId node = cluster.layout().node_of(broker, id);
    const auto [replica, is_new] = partition->second.replicas.try_emplace(node);
    if (!is_new) continue;
    replica->second.track = progress.add(told_->of(id));
    beliefs.add(told_->of(id));
    epochs.add(told_->of(id));
    hosted_[node].push_back(id);
    look_at_replica(cluster, node, id);
  }
}

void Logs::look_at_replica(const cluster::Cluster& cluster, NodeId broker, PartitionId id) {
  Replica* replica = find(broker, id);
  if (replica == nullptr) return;
  const Extent extent = extent_of(cluster, broker, id);
  progress.set(replica->track, cluster.now(),
               {extent, std::min(replica->acknowledged, extent.end)});
  beliefs.set(replica->track, cluster.now(), belief_of(cluster, broker, id));
  if (const log::StoredLog* stored = cluster.nodes.stored_log(broker, id))
    extend(replica->runs, *stored, std::exchange(replica->scanned, extent.end));
  epochs.set(replica->track, cluster.now(), replica->runs);
}

void Logs::look_at_broker(const cluster::Cluster& cluster, NodeId broker) {
  const auto hosted = hosted_.find(broker);
  if (hosted == hosted_.end()) return;
  for (const PartitionId id : hosted->second) look_at_replica(cluster, broker, id);
}

void Logs::look_at_commits(const cluster::Cluster& cluster) {
  for (GroupId group{}; raw(group) < cluster.layout().names()->groups.size(); group = next(group)) {
    for (const auto& [id, committed] : cluster.audit_of(group).groups().book(group).offsets)
      move_reader(cluster.now(), {group, true}, id, committed.offset);
  }
}

void Logs::note_position(const cluster::Cluster& cluster, NodeId consumer, PartitionId id,
                         Offset at) {
  const std::optional<GroupId> group =
      cluster.layout().node(consumer).group ? cluster.nodes.group_of(consumer) : std::nullopt;
  move_reader(cluster.now(), group ? Reader{*group} : Reader{consumer}, id, at);
}

void Logs::move_reader(Instant now, Reader reader, PartitionId id, Offset to) {
  constexpr std::size_t most_readers = 6;
  const auto partition = partitions.find(id);
  if (partition == partitions.end()) return;
  std::map<Reader, std::size_t>& readers = partition->second.readers;
  if (!readers.contains(reader)) {
    if (readers.size() == most_readers) return;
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
