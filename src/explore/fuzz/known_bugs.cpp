#include "explore/fuzz/known_bugs.hpp"

#include <algorithm>

#include "kafka/config/keys.hpp"
#include "scenario/settings.hpp"

namespace highwater::explore {
namespace {

// A copy of the source in which they are fixed switches this off.
constexpr bool avoids_known_bugs = true;

bool is_operator_busy(const cluster::Cluster& cluster) {
  return !cluster.nodes.find<client::Admin>(cluster.layout().admin())->is_idle();
}

bool has_removed_replica_in_elr(const PartitionState& state) {
  return std::ranges::any_of(state.elr,
                             [&](BrokerId member) { return !contains(state.replicas, member); });
}

// A replica that has stopped uncleanly will leave the ELR, and the removed ones alone in it.
bool has_doubtful_replica(const cluster::Cluster& cluster, PartitionId id) {
  return std::ranges::any_of(cluster.partition(id).replicas, [&](BrokerId broker) {
    const NodeId node = cluster.layout().brokers().at(broker);
    return cluster.audit.partition(id).is_suspect(node);
  });
}

}  // namespace

bool is_unsafe_to_reassign(const cluster::Cluster& cluster, PartitionId partition) {
  const PartitionState& state = cluster.partition(partition);
  return avoids_known_bugs &&
         (is_operator_busy(cluster) || state.is_reassigning() ||
          has_removed_replica_in_elr(state) || has_doubtful_replica(cluster, partition));
}

bool is_unsafe_to_stop_uncleanly(const cluster::Cluster& cluster) {
  return avoids_known_bugs && std::ranges::any_of(cluster.partitions(), [&](PartitionId id) {
           return has_removed_replica_in_elr(cluster.partition(id));
         });
}

bool is_unsafe_to_keep_only(const cluster::Cluster& cluster, PartitionId partition,
                            std::int64_t replicas) {
  return avoids_known_bugs && replicas < cluster.observer.min_isr(partition);
}

bool is_unsafe_to_resize(const cluster::Cluster& cluster, TopicId topic) {
  const Topic* known = cluster.observer.metadata().find(topic);
  return avoids_known_bugs && known != nullptr && known->partitions.size() > 1;
}

bool is_unsafe_to_alter_min_isr(const cluster::Cluster& cluster) {
  const auto is_whole = [&](PartitionId id) {
    return cluster.partition(id).isr.size() == cluster.partition(id).replicas.size();
  };
  const auto is_up = [&](NodeId node) {
    return cluster.nodes.is_absent(node) || cluster.nodes.is_running(node);
  };
  return avoids_known_bugs &&
         (is_operator_busy(cluster) || !std::ranges::all_of(cluster.partitions(), is_whole) ||
          !std::ranges::all_of(cluster.layout().nodes_of(cluster::NodeKind::server), is_up));
}

bool is_unsafe_to_grow(const cluster::Cluster& cluster) {
  const auto is_static = [](const scenario::Consumer& each) {
    return scenario::value_in(each.config, keys::group_instance_id).has_value();
  };
  return avoids_known_bugs &&
         std::ranges::any_of(cluster.nodes.blueprint().scenario.consumers, is_static);
}

// A restarted coordinator waits for its old session to end, and then for a heartbeat or two.
Duration safe_member_session(const scenario::Scenario& scenario) {
  if (!avoids_known_bugs || scenario.cluster.uses_zookeeper()) return {};
  const ServerSettings own = settings_of(scenario, scenario.cluster.brokers.front());
  return own.session_timeout + 2 * own.heartbeat_interval;
}

}  // namespace highwater::explore
