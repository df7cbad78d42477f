#include "present/replay/machines.hpp"

#include <algorithm>
#include <utility>

#include "run/inspection.hpp"

namespace highwater::replay {
namespace {

// A dynamic quorum knows a voter by its disk too, so one that was wiped comes back as an observer.
bool only_observes(const cluster::Cluster& cluster, NodeId node) {
  const cluster::NodeInfo& info = cluster.layout().node(node);
  if (!info.controller || cluster.nodes.blueprint().scenario.at(info.site).uses_zookeeper())
    return false;
  const std::shared_ptr<const Controllers>& voters = cluster.observer(info.site).metadata().voters;
  if (!voters) return !contains(cluster.layout().voters(info.site), node);
  const auto* server = cluster.nodes.find<broker::Server>(node);
  return std::ranges::none_of(*voters, [&](const ControllerIdentity& voter) {
    return voter.node == node && (server == nullptr || server->disk() == voter.disk);
  });
}

// The ledger keeps what a processor has read apart from what has become of its own records.
audit::RecordCounts counts_to_show(const cluster::Cluster& cluster, NodeId client) {
  audit::RecordCounts counts = cluster.counts(client);
  if (cluster.layout().node(client).is_processor)
    counts.consumed = cluster.audit().ledger().reading(client).consumed;
  return counts;
}

}  // namespace

Machines::Machines(const cluster::Layout& layout, const Budget& budget,
                   std::span<const Instant> exact)
    : conditions(budget.changes), counts(budget.frames / 4) {
  for (std::size_t node = 0; node < layout.nodes().size(); ++node) {
    conditions.add(exact);
    counts.add(exact);
  }
}

void Machines::hear(const Observation& observation, const cluster::Cluster& cluster) {
  const NodeId node = observation.node;
  std::visit(
      [&]<class Observed>(const Observed& fact) {
        if constexpr (is_one_of<Observed, StepPlayed, SettlingBegan>) {
          look_at_faults(cluster);
          look_around(cluster);
        } else if constexpr (is_one_of<Observed, RecordsOffered, RecordsAcked, RecordsFailed,
                                       RecordsConsumed, TransactionEnded>) {
          counts.set(raw(node), cluster.now(), counts_to_show(cluster, node));
        } else if constexpr (is_one_of<Observed, ProcessStarted, ProcessEnded, BrokerPhaseChanged,
                                       QuorumRoleChanged, ControllerActivated, PositionMoved,
                                       FailedOver>) {
          look_at(cluster, node);
        } else if constexpr (std::is_same_v<Observed, ServerChanged>) {
          if (fact.has_moved) moved_.insert(node);
          look_at(cluster, node);
        } else if constexpr (std::is_same_v<Observed, MetadataCommitted>) {
          fact.entry.template for_each<VotersRecord>(
              [&](const VotersRecord&) { look_around(cluster); });
          if (fact.entry.all_records().empty()) return;
          for (const auto& [id, broker] : cluster.layout().brokers(observation.site))
            look_at(cluster, broker);
        }
      },
      observation.fact);
}

void Machines::look_around(const cluster::Cluster& cluster) {
  for (NodeId node{}; raw(node) < cluster.layout().nodes().size(); node = next(node))
    look_at(cluster, node);
}

void Machines::look_at(const cluster::Cluster& cluster, NodeId node) {
  const cluster::NodeInfo& info = cluster.layout().node(node);
  const cluster::NodeStatus status = inspect_node(cluster, node);
  Condition condition{status.state, status.reason, cluster.nodes.is_absent(node)};
  condition.site = cluster.nodes.site_of(node);
  condition.kafka = status.kafka;
  condition.removed = cluster.faults.is_removed(node) && cluster.nodes.is_down(node);
  condition.observes = only_observes(cluster, node);
  condition.has_moved = moved_.contains(node);
  if (info.broker && !condition.removed) {
    const BrokerRegistration* registration =
        cluster.observer(info.site).metadata().find(*info.broker);
    condition.fenced = registration == nullptr || registration->fenced;
  }
  if (const auto* server = cluster.nodes.find<broker::Server>(node))
    condition.controls = server->is_active_controller();
  if (const auto* member = cluster.nodes.find<apps::ConsumerApp>(node); member && info.group)
    condition.assignment = member->consumer().assignment();
  conditions.set(raw(node), cluster.now(), std::move(condition));
}

void Machines::look_at_faults(const cluster::Cluster& cluster) {
  std::map<cluster::Hold, std::size_t> ended = std::exchange(in_force_, {});
  for (const cluster::Hold& hold : cluster.faults.in_force()) {
    if (auto lasting = ended.extract(hold)) {
      in_force_.insert(std::move(lasting));
    } else {
      in_force_.emplace(hold, faults.size());
      faults.push_back({hold, cluster.now()});
    }
  }
  for (const auto& [hold, place] : ended) faults[place].until = cluster.now();
}

}  // namespace highwater::replay
