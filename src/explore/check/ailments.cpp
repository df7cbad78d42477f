#include "explore/check/ailments.hpp"

#include <algorithm>

#include "explore/fuzz/cluster_tracker.hpp"

namespace highwater::check {
namespace {

using cluster::ClusterStatus;

std::int64_t errors_in(const audit::Account& account) {
  std::int64_t errors = 0;
  for (const auto& [error, count] : account.errors) errors += count;
  return errors;
}

// Its records fail, or wait with none getting through, or pile up.
bool cannot_write(const audit::RecordCounts& before, const audit::RecordCounts& after) {
  const auto waiting = [](const audit::RecordCounts& each) {
    return each.sent - each.acked - each.failed - each.aborted;
  };
  return after.failed > before.failed || (waiting(before) > 0 && after.acked == before.acked) ||
         waiting(after) > 10 + (after.sent - before.sent) / 3;
}

// A processor that cannot write stops reading too.
ClusterStatus with_processors_as_consumers(ClusterStatus status) {
  for (const cluster::ProcessorStatus& each : status.processors)
    status.consumers.push_back(each.consumer);
  return status;
}

class Doctor {
 public:
  Doctor(const cluster::Cluster& cluster, const ClusterStatus& earlier, const ClusterStatus& later,
         const std::map<NodeId, Instant>& last_failures)
      : cluster_(&cluster), earlier_(&earlier), later_(&later), last_failures_(&last_failures) {}

  std::vector<PlanProblem> examine() && {
    for (const cluster::NodeStatus& node : later_->nodes) {
      if (layout().node(node.id).kind == cluster::NodeKind::server) examine_server(node);
    }
    for (const SiteId site : layout().sites()) examine_quorum(site);
    for (const PartitionId id : cluster_->partitions()) examine_partition(id);
    for (std::size_t index = 0; index < later_->producers.size(); ++index) {
      const cluster::ProducerStatus& producer = later_->producers[index];
      if (has_given_up(producer.id) ||
          cannot_write(earlier_->producers[index].account.records, producer.account.records))
        add_client(producer.id);
    }
    for (std::size_t index = 0; index < later_->consumers.size(); ++index) {
      const NodeId id = later_->consumers[index].id;
      if (has_given_up(id) || cannot_read(index)) add_client(id);
    }
    return std::move(problems_);
  }

 private:
  using Kind = PlanProblem::Kind;

  [[nodiscard]] const cluster::Layout& layout() const { return cluster_->layout(); }

  PlanProblem& problem_of(Kind kind, std::optional<ExitReason> exit = {},
                          bool ends_only_raft_thread = false) {
    const auto known = std::ranges::find_if(problems_, [&](const PlanProblem& each) {
      return each.kind == kind && each.exit == exit &&
             each.ends_only_raft_thread == ends_only_raft_thread;
    });
    return known != problems_.end()
               ? *known
               : problems_.emplace_back(PlanProblem{
                     .kind = kind, .exit = exit, .ends_only_raft_thread = ends_only_raft_thread});
  }

  // What the timeline holds down is meant to be.
  [[nodiscard]] bool is_meant_to_run(NodeId node) const {
    return !cluster_->faults.held_down(node) && !cluster_->nodes.is_absent(node);
  }

  [[nodiscard]] bool has_given_up(NodeId node) const {
    const auto failure = last_failures_->find(node);
    return failure != last_failures_->end() &&
           (failure->second >= earlier_->at || !cluster_->nodes.is_running(node));
  }

  void add_client(NodeId client) {
    if (is_meant_to_run(client)) problem_of(Kind::cut_off).nodes.push_back(client);
  }

  void examine_server(const cluster::NodeStatus& server) {
    const NodeId id = server.id;
    if (!is_meant_to_run(id)) return;
    if (const auto exit = cluster_->nodes.last_exit(id);
        has_given_up(id) && is_own_failure(*exit)) {
      problem_of(Kind::server_down, exit).nodes.push_back(id);
    } else if (!cluster_->nodes.is_running(id)) {
      problem_of(Kind::server_down).nodes.push_back(id);
    } else if (const auto* process = cluster_->nodes.find<broker::Server>(id);
               process != nullptr && process->raft_thread_death()) {
      problem_of(Kind::server_down, process->raft_thread_death(), true).nodes.push_back(id);
    } else if (std::ranges::any_of(server.log_dirs, &cluster::LogDirStatus::offline)) {
      const bool is_full = cluster_->nodes.world().disk(id).volumes().ran_out_of_room();
      problem_of(Kind::failed_directory, is_full ? ExitReason::disk_full : ExitReason::disk_failure)
          .nodes.push_back(id);
    }
  }

  // A voter that has a new disk is another server to the quorum.
  void examine_quorum(SiteId site) {
    if (!cluster_->nodes.has_active_controller(site)) problem_of(Kind::no_controller);
    const auto& logged = cluster_->observer(site).metadata().voters;
    for (const NodeId voter : explore::present_voters(*cluster_, site)) {
      const auto* server = cluster_->nodes.find<broker::Server>(voter);
      const bool has_other_disk =
          logged && server != nullptr &&
          std::ranges::find(*logged, voter, &ControllerIdentity::node)->disk != server->disk();
      if (!is_meant_to_run(voter) || has_other_disk)
        problem_of(Kind::lost_voter).nodes.push_back(voter);
    }
  }

  [[nodiscard]] std::optional<Kind> condition_of(PartitionId id) const {
    const PartitionState& state = cluster_->partition(id);
    const auto is_gone = [&](BrokerId broker) {
      return cluster_->faults.is_removed(layout().node_of(broker, id));
    };
    const auto runs = [&](BrokerId broker) {
      return cluster_->nodes.is_running(layout().node_of(broker, id));
    };
    if (!state.leader && !state.replicas.empty() &&
        std::ranges::all_of(state.replicas, [&](BrokerId each) {
          return is_gone(each) || contains(state.adding, each);
        }))
      return Kind::destroyed;
    if (!state.leader || !runs(*state.leader)) return Kind::offline;
    const std::int64_t in_sync = std::ranges::count_if(state.isr, runs);
    if (in_sync >= std::ssize(state.replicas) - std::ssize(state.adding)) return std::nullopt;
    return in_sync < cluster_->observer_of(id).min_isr(id) ? Kind::under_min_isr
                                                           : Kind::under_replicated;
  }

  void examine_partition(PartitionId id) {
    const std::optional<Kind> kind = condition_of(id);
    if (!kind) return;
    PlanProblem& problem = problem_of(*kind);
    problem.partitions.push_back(layout().partition_name(id));
    for (const BrokerId broker : cluster_->partition(id).replicas) {
      const NodeId node = layout().node_of(broker, id);
      if (cluster_->faults.is_removed(node) && !contains(problem.nodes, node))
        problem.nodes.push_back(node);
    }
  }

  [[nodiscard]] bool has_read(std::size_t index) const {
    return later_->consumers[index].account.records.consumed >
           earlier_->consumers[index].account.records.consumed;
  }

  [[nodiscard]] bool has_news(const cluster::NodeInfo& consumer) const {
    const std::vector<std::string>& topics =
        cluster_->nodes.blueprint().scenario.consumers[consumer.index].topics;
    const auto end_of = [&](const ClusterStatus& status) {
      std::int64_t records = 0;
      for (const cluster::PartitionStatus& each : status.partitions) {
        if (each.high_watermark && contains(topics, layout().name_of(layout().topic_of(each.id))))
          records += each.high_watermark->value;
      }
      return records;
    };
    return end_of(*later_) > end_of(*earlier_);
  }

  // A member may have nothing to do because the others of its group do it all.
  [[nodiscard]] bool cannot_read(std::size_t index) const {
    const cluster::ConsumerStatus& before = earlier_->consumers[index];
    const cluster::ConsumerStatus& after = later_->consumers[index];
    const cluster::NodeInfo& consumer = layout().node(after.id);
    if (has_read(index) || cluster_->nodes.is_down(after.id)) return false;
    if ((before.lag > 0 && after.lag > 0) || errors_in(after.account) > errors_in(before.account))
      return true;
    for (std::size_t peer = 0; peer < later_->consumers.size() && consumer.group; ++peer) {
      if (layout().node(later_->consumers[peer].id).group == consumer.group && has_read(peer))
        return false;
    }
    return has_news(consumer);
  }

  const cluster::Cluster* cluster_;
  const ClusterStatus* earlier_;
  const ClusterStatus* later_;
  const std::map<NodeId, Instant>* last_failures_;
  std::vector<PlanProblem> problems_;
};

}  // namespace

std::vector<PlanProblem> ailments_of(const cluster::Cluster& cluster, const ClusterStatus& earlier,
                                     const ClusterStatus& later,
                                     const std::map<NodeId, Instant>& last_failures) {
  return Doctor{cluster, with_processors_as_consumers(earlier), with_processors_as_consumers(later),
                last_failures}
      .examine();
}

}  // namespace highwater::check
