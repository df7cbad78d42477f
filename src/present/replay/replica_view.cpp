#include "present/replay/replica_view.hpp"

#include <algorithm>
#include <ranges>

namespace highwater::replay {
namespace {

const replication::Partition* hosted(const cluster::Cluster& cluster, NodeId node, PartitionId id) {
  const auto* server = cluster.nodes.find<broker::Server>(node);
  if (server == nullptr || server->broker() == nullptr) return nullptr;
  return server->broker()->replicas().find(id);
}

Offset flushed_end(const log::StoredLog& stored, Bytes durable) {
  const auto indices =
      std::views::iota(std::uint32_t{}, static_cast<std::uint32_t>(stored.batches.size()));
  const auto first_dirty = std::ranges::partition_point(indices, [&](std::uint32_t index) {
    return stored.batches[index].end_position() <= durable;
  });
  const auto index = static_cast<std::size_t>(first_dirty - indices.begin());
  const Offset whole_batches = stored.offset_at(index);
  if (index == stored.batches.size() || !stored.batches[index].batch.is_backlog())
    return whole_batches;
  // One batch of a backlog stands for up to a segment of them.
  return whole_batches +
         std::max<Bytes>(durable - stored.batches[index].position, 0) / Batch::backlog_record_bytes;
}

}  // namespace

Extent extent_of(const cluster::Cluster& cluster, NodeId broker, PartitionId id) {
  const log::StoredLog* stored = cluster.nodes.stored_log(broker, id);
  if (stored == nullptr) return {};
  const Offset end = stored->end_offset();
  const Offset flushed =
      flushed_end(*stored, cluster.nodes.world().disk(broker).extent(stored->file).durable);
  if (const replication::Partition* open = hosted(cluster, broker, id)) {
    const Offset high = open->log.high_watermark();
    const Offset stable = open->log.last_stable_offset();
    return {open->log.start_offset(), end, flushed, high,
            stable < high ? std::optional{stable} : std::nullopt};
  }
  return {std::min(end, std::max(stored->first_offset(), stored->checkpoints.log_start)), end,
          flushed, std::min(end, cluster.observer_of(id).high_watermark_on(broker, id))};
}

Files files_of(const cluster::Cluster& cluster, NodeId broker, PartitionId id) {
  if (cluster.nodes.has_deletions() && cluster.nodes.deleted_log(broker, id) != nullptr)
    return Files::leftover;
  const auto* server = cluster.nodes.find<broker::Server>(broker);
  const log::StoredLog* stored = server != nullptr ? server->stored_log(id) : nullptr;
  return stored != nullptr && (server->offline_directories() & sim::only(stored->volume)) != 0
             ? Files::offline
             : Files::usual;
}

std::optional<Belief> belief_of(const cluster::Cluster& cluster, NodeId broker, PartitionId id) {
  const replication::Partition* open = hosted(cluster, broker, id);
  if (open == nullptr || !open->leader_epoch) return std::nullopt;
  Belief belief{open->leader_id(), *open->leader_epoch};
  if (open->leads()) belief.isr = open->as_leader()->isr();
  return belief;
}

void extend(EpochRuns& runs, const Batch& batch) {
  if (runs.empty() || runs.back().epoch != batch.leader_epoch)
    runs.push_back({batch.base_offset, batch.leader_epoch});
}

void extend(EpochRuns& runs, const log::StoredLog& stored, Offset from) {
  for (std::size_t index = stored.batches.find(from); index < stored.batches.size(); ++index)
    extend(runs, stored.batches[index].batch);
}

}  // namespace highwater::replay
