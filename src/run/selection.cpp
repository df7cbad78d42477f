#include "run/selection.hpp"

#include <algorithm>

namespace highwater::cluster {
namespace {

bool is_selected(const Cluster& cluster, const scenario::Selector& selector, NodeId id) {
  using enum scenario::Selector::Kind;
  const Layout& layout = cluster.layout();
  const NodeInfo& node = layout.node(id);
  const auto partition = [&]() -> const PartitionState& {
    return cluster.partition(layout.partition_named(selector.partition));
  };
  switch (selector.kind) {
    case broker: return node.broker == selector.id;
    case controller: return node.controller == selector.id;
    case zookeeper: return node.zookeeper == selector.id;
    case zookeepers: return node.zookeeper.has_value();
    case client: return node.is_client() && node.name == selector.name;
    case brokers: return node.broker.has_value();
    case controllers: return node.controller.has_value();
    case clients: return node.is_client();
    case active_controller: return id == cluster.event_log.active_controller();
    case leader: return node.broker && node.broker == partition().leader;
    case followers:
      return node.broker && node.broker != partition().leader &&
             contains(partition().replicas, *node.broker);
    case coordinator:
      return node.broker &&
             node.broker == cluster.coordinator_of(layout.group_named(selector.name));
    case rack: return node.rack && node.rack == layout.rack_named(selector.name);
    case down: return cluster.nodes.is_down(id) || cluster.nodes.is_stopping(id);
    case all: break;
  }
  return true;
}

}  // namespace

std::vector<NodeId> select(const Cluster& cluster, const scenario::Selectors& selectors) {
  std::vector<NodeId> selected;
  for (std::uint32_t id = 0; id < cluster.layout().nodes().size(); ++id) {
    if (!cluster.layout().node(NodeId{id}).has_name() || cluster.nodes.is_absent(NodeId{id}))
      continue;
    const auto selects = [&](const auto& each) { return is_selected(cluster, each, NodeId{id}); };
    if (std::ranges::any_of(selectors, selects)) selected.push_back(NodeId{id});
  }
  return selected;
}

std::vector<NodeId> select_on_network(const Cluster& cluster,
                                      const scenario::Selectors& selectors) {
  using enum scenario::Selector::Kind;
  std::vector<NodeId> nodes = select(cluster, selectors);
  const auto takes_clients = [](const auto& each) {
    return each.kind == clients || each.kind == all;
  };
  if (std::ranges::any_of(selectors, takes_clients)) nodes.push_back(cluster.layout().admin());
  return nodes;
}

}  // namespace highwater::cluster
