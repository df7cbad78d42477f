#include "run/open_transactions.hpp"

#include "run/settling_allowance.hpp"

namespace highwater::cluster {

namespace {

const log::Log* leaders_log(const Cluster& cluster, PartitionId id) {
  const std::optional<BrokerId> leader = cluster.partition(id).leader;
  return leader ? cluster.nodes.open_log(cluster.layout().node_of(*leader, id), id) : nullptr;
}

}  // namespace

bool OpenTransactions::are_over(const Cluster& cluster) {
  if (!cluster.layout().has_transactions()) return true;
  std::map<std::pair<PartitionId, Offset>, Instant> open;
  for (const PartitionId id : cluster.partitions()) {
    const log::Log* log = leaders_log(cluster, id);
    if (log == nullptr) continue;
    std::vector<Offset> firsts = cluster.audit_of(id).partition(id).expired_and_open();
    std::ranges::copy(log->producers().unstable_offsets(), std::back_inserter(firsts));
    for (const Offset first : firsts) {
      const auto known = open_since_.find({id, first});
      open[{id, first}] = known != open_since_.end() ? known->second : cluster.now();
    }
  }
  open_since_ = std::move(open);
  return std::ranges::all_of(open_since_, [&](const auto& each) {
    return cluster.now() - each.second >= transaction_allowance(cluster);
  });
}

bool commits_with_next_write(const Cluster& cluster, PartitionId id) {
  return cluster.partition(id).isr.size() == 1 && cluster.observer_of(id).min_isr(id) <= 1;
}

// Just below a last stable offset that stands still, the cleaner may have left nothing to read.
Offset readable_end(const Cluster& cluster, PartitionId id, bool reads_committed) {
  const Offset end = cluster.committed_log(id).end();
  const log::Log* log = leaders_log(cluster, id);
  if (log == nullptr) return end;
  if (!reads_committed || !log->producers().first_unstable_offset())
    return commits_with_next_write(cluster, id) ? std::min(end, log->high_watermark()) : end;
  const std::size_t index = log->stored().batches.find(log->last_stable_offset());
  return index > 0 ? log->stored().batches[index - 1].batch.end_offset() : log->start_offset();
}

}  // namespace highwater::cluster
