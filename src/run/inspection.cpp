#include "run/inspection.hpp"

#include <algorithm>
#include <array>

#include "run/selection.hpp"

namespace highwater::cluster {
namespace {

GroupStatus inspect_group(const Cluster& cluster, GroupId id) {
  const audit::GroupAudit& groups = cluster.audit_of(id).groups();
  GroupStatus status{.id = id, .coordinator = cluster.coordinator_of(id), .book = groups.book(id)};
  std::ranges::copy_if(groups.generations(), std::back_inserter(status.history),
                       [id](const audit::Moment& moment) {
                         return std::get<audit::GenerationBegan>(moment.what).group == id;
                       });
  if (!status.coordinator) return status;
  const SiteId site = cluster.layout().site_of(id);
  const auto* server =
      cluster.nodes.find<broker::Server>(cluster.layout().brokers(site).at(*status.coordinator));
  if (server != nullptr && server->broker() != nullptr)
    status.state = server->broker()->state_of(id, *cluster.layout().names(site));
  return status;
}

// Every cluster knows every group, in case it fails over.
bool is_in_use(const Cluster& cluster, GroupId id) {
  const audit::GroupBook& book = cluster.audit_of(id).groups().book(id);
  const auto begins_in_it = [id](const NodeInfo& node) { return node.group == id; };
  return !cluster.layout().is_bookkeeping(id) &&
         ((!cluster.crossing && !cluster.nodes.blueprint().cast) || book.generation ||
          !book.offsets.empty() || std::ranges::any_of(cluster.layout().nodes(), begins_in_it));
}

std::string_view why_down(const Cluster& cluster, NodeId id) {
  static constexpr auto by_hold =
      std::to_array<std::string_view>({"stopped", "crashed", "powered off", "wiped", "removed"});
  static constexpr auto by_exit = std::to_array<std::string_view>(
      {"stopped", "crashed", "powered off", "disk failure", "registration timeout",
       "metadata fault", "client error", "ZooKeeper unreachable", "already registered",
       "ahead of its leader", "displaced", "disk full", "unsupported features", "unknown protocol",
       "fenced"});
  static_assert(by_exit.size() == raw(ExitReason::fenced) + 1);
  if (const auto held = cluster.faults.held_down(id)) return by_hold.at(raw(*held));
  const std::optional<ExitReason> exit = cluster.nodes.last_exit(id);
  return exit ? by_exit.at(raw(*exit)) : "not started";
}

NodeState state_of(const Nodes& nodes, NodeId id) {
  if (nodes.is_down(id)) return NodeState::down;
  if (nodes.world().is_paused(id)) return NodeState::paused;
  if (nodes.is_stopping(id)) return NodeState::stopping;
  return nodes.is_starting(id) ? NodeState::starting : NodeState::running;
}

void add_times(PartitionStatus& status, const std::vector<Change>& history, std::int32_t min_isr,
               Instant now) {
  for (std::size_t index = 0; index < history.size(); ++index) {
    const PartitionState& state = *history[index].state;
    const Instant end = index + 1 < history.size() ? history[index + 1].at : now;
    if (state.replicas.empty()) continue;  // it is deleted
    if (!state.leader) status.offline += end - history[index].at;
    if (std::ssize(state.isr) < min_isr) status.under_min_isr += end - history[index].at;
  }
}

// The probe's writes are outside the ledger, and no consumer's business. Nor is a marker any
// record.
std::int64_t lag_from(const Cluster& cluster, const audit::CommittedLog& committed_log,
                      Offset position) {
  const log::BatchList& batches = committed_log.batches();
  std::size_t count = batches.size();
  const auto is_filler = [&](const Batch& batch) {
    return batch.is_marker() ||
           cluster.layout().node(batch.records.producer).kind == NodeKind::probe;
  };
  while (count > 0 && is_filler(batches[count - 1].batch)) --count;
  return std::max<std::int64_t>(
      (count > 0 ? batches[count - 1].batch.end_offset() : committed_log.start()) - position, 0);
}

}  // namespace

std::string_view name_of(NodeState state) {
  static constexpr auto names =
      std::to_array<std::string_view>({"starting", "running", "paused", "stopping", "down"});
  return names.at(raw(state));
}

PartitionStatus inspect_partition(const Cluster& cluster, PartitionId id) {
  const observer::Observer& observer = cluster.observer_of(id);
  const Outages& outages = cluster.outages[raw(cluster.layout().site_of(id))];
  PartitionStatus status{.id = id, .state = observer.metadata().partitions[raw(id)]};
  for (const BrokerId broker : status.state->replicas) {
    const NodeId node = cluster.layout().node_of(broker, id);
    const log::StoredLog* stored = cluster.nodes.stored_log(node, id);
    status.log_ends[broker] = stored != nullptr ? stored->end_offset() : Offset{};
    status.high_watermarks[broker] = observer.high_watermark_on(node, id);
    if (broker != status.state->leader) continue;
    status.high_watermark = observer.high_watermark_on(node, id);
    if (const log::Log* log = cluster.nodes.open_log(node, id))
      status.last_stable_offset = log->last_stable_offset();
  }
  add_times(status, cluster.event_log.history(id), observer.min_isr(id), cluster.now());
  status.unwritable = outages.unwritable(id, cluster.now());
  status.unreadable = outages.unreadable(id, cluster.now());
  return status;
}

NodeStatus inspect_node(const Cluster& cluster, NodeId id) {
  const Nodes& nodes = cluster.nodes;
  NodeStatus status{id, state_of(nodes, id)};
  if (nodes.is_down(id)) status.reason = why_down(cluster, id);
  const NodeInfo& node = cluster.layout().node(id);
  if (runs_kafka(node)) status.kafka = nodes.release_of(id);
  const auto* server = nodes.find<broker::Server>(id);
  status.has_lost_raft_thread = server != nullptr && server->raft_thread_death();
  if (!node.broker) return status;
  const sim::Volumes& volumes = nodes.world().disk(id).volumes();
  for (std::int32_t index = 0; index < nodes.blueprint().scenario.at(node.site).disk.volumes;
       ++index) {
    const auto volume = static_cast<Volume>(index);
    status.log_dirs.push_back(
        {volumes.used(cluster.now(), volume), volumes.capacity(),
         server != nullptr && (server->offline_directories() & sim::only(volume)) != 0});
  }
  return status;
}

ProducerStatus inspect_producer(const Cluster& cluster, NodeId id) {
  return {id, cluster.account(id)};
}

// A consumer that is down, or has no position yet, is as far as it last got.
ConsumerStatus inspect_consumer(const Cluster& cluster, NodeId id) {
  const audit::Ledger& ledger = cluster.audit(cluster.nodes.site_of(id)).ledger();
  ConsumerStatus status{.id = id, .account = cluster.account(id)};
  const NodeInfo& node = cluster.layout().node(id);
  const auto* process = cluster.nodes.find<apps::ConsumerApp>(id);
  if (node.is_processor) status.account.records = ledger.reading(id);
  std::vector<PartitionId> owed;
  if (node.kind == NodeKind::real) {
    owed = cluster.partitions();
    std::erase_if(owed, [&](PartitionId each) { return !ledger.position(id, each); });
  } else if (!node.group) {
    owed = partitions_of(cluster, id);
  } else if (process != nullptr) {
    owed = process->consumer().assignment();
    status.generation = process->consumer().generation();
  }
  for (const PartitionId partition : owed) {
    const audit::CommittedLog& log = cluster.committed_log(partition);
    Offset position = ledger.position(id, partition).value_or(log.start());
    // Only the consumer knows that it has passed what is aborted.
    if (process != nullptr && process->is_idle() && cluster.layout().has_transactions())
      position = std::max(position, process->consumer().position(partition).value_or(position));
    status.lag += lag_from(cluster, log, position);
  }
  if (process != nullptr) status.assignment = std::move(owed);
  return status;
}

audit::MirrorAccount inspect_mirror(const Cluster& cluster, NodeId id) {
  return cluster.crossing->mirror(id, cluster.sites);
}

void inspect_clients(const Cluster& cluster, ClusterStatus& status) {
  status.producers.clear();
  status.consumers.clear();
  status.processors.clear();
  for (const NodeId id : cluster.layout().nodes_of(NodeKind::producer)) {
    status.producers.push_back(inspect_producer(cluster, id));
  }
  for (const NodeId id : cluster.layout().nodes_of(NodeKind::consumer)) {
    if (cluster.layout().node(id).is_processor) {
      status.processors.push_back({inspect_consumer(cluster, id), cluster.counts(id),
                                   cluster.audit().processors().counts(id)});
    } else {
      status.consumers.push_back(inspect_consumer(cluster, id));
    }
  }
  for (const NodeId id : cluster.layout().nodes_of(NodeKind::real)) {
    const scenario::RealClient& client =
        cluster.nodes.blueprint().scenario.real_clients[cluster.layout().node(id).index];
    if (client.acks) status.producers.push_back(inspect_producer(cluster, id));
    if (client.consumes) status.consumers.push_back(inspect_consumer(cluster, id));
  }
}

ClusterStatus inspect(const Cluster& cluster) {
  ClusterStatus status{.at = cluster.now(),
                       .active_controller = cluster.event_log.active_controller()};
  for (const PartitionId id : cluster.partitions()) {
    status.partitions.push_back(inspect_partition(cluster, id));
    status.partitions.back().history = cluster.event_log.history(id);
  }
  for (const NodeId id : select(cluster, {scenario::Selector{}})) {
    status.nodes.push_back(inspect_node(cluster, id));
  }
  inspect_clients(cluster, status);
  for (GroupId id{}; raw(id) < cluster.layout().names()->groups.size(); id = next(id)) {
    if (is_in_use(cluster, id)) status.groups.push_back(inspect_group(cluster, id));
  }
  for (const NodeId id : cluster.layout().nodes_of(NodeKind::mirror))
    status.mirrors.push_back(inspect_mirror(cluster, id));
  for (const SiteId site : cluster.layout().sites()) {
    status.sites.push_back(
        {cluster.event_log.active_controller(site),
         std::make_shared<const MetadataImage>(cluster.observer(site).metadata())});
  }
  return status;
}

std::vector<PartitionId> partitions_of(const Cluster& cluster, NodeId client) {
  std::vector<PartitionId> partitions;
  for (const TopicId id : topics_of(cluster.nodes.setup_of(client))) {
    if (const Topic* topic = cluster.observer_of(id).metadata().find(id))
      partitions.insert(partitions.end(), topic->partitions.begin(), topic->partitions.end());
  }
  return partitions;
}

}  // namespace highwater::cluster
