#include "run/selection.hpp"
#include "scenario/sites.hpp"

#include <algorithm>

namespace highwater::cluster {
namespace {

bool applies_on(const Layout& layout, const scenario::Selector& selector, SiteId site) {
  const std::string& name = layout.name_of(site);
  return name.empty() || cluster_in(selector).empty() || cluster_in(selector) == name;
}

bool is_selected(const Cluster& cluster, const scenario::Selector& selector, NodeId id) {
  using Kind = scenario::Selector::Kind;
  const Layout& layout = cluster.layout();
  const NodeInfo& node = layout.node(id);
  const SiteId site = cluster.nodes.site_of(id);
  if (!applies_on(layout, selector, site)) return false;
  const auto partition = [&]() -> const PartitionState& {
    return cluster.partition(layout.partition_named(selector.partition));
  };
  switch (selector.kind) {
    case Kind::broker: return node.broker == selector.id;
    case Kind::controller: return node.controller == selector.id;
    case Kind::zookeeper: return node.zookeeper == selector.id;
    case Kind::zookeepers: return node.zookeeper.has_value();
    case Kind::client: return node.kind != NodeKind::server && node.name == selector.name;
    case Kind::brokers: return node.broker.has_value();
    case Kind::controllers: return node.controller.has_value();
    case Kind::clients: return node.is_client() || node.kind == NodeKind::real;
    case Kind::active_controller: return id == cluster.event_log.active_controller(site);
    case Kind::leader: return node.broker && node.broker == partition().leader;
    case Kind::followers:
      return node.broker && node.broker != partition().leader &&
             contains(partition().replicas, *node.broker);
    case Kind::coordinator:
      return node.broker &&
             node.broker == cluster.coordinator_of(layout.group_named(selector.name));
    case Kind::rack: return node.rack && node.rack == layout.rack_named(selector.name);
    case Kind::down: return cluster.nodes.is_down(id) || cluster.nodes.is_stopping(id);
    case Kind::all:
    case Kind::site: break;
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
  using Kind = scenario::Selector::Kind;
  std::vector<NodeId> nodes = select(cluster, selectors);
  for (const SiteId site : cluster.layout().sites()) {
    const auto takes_clients = [&](const scenario::Selector& each) {
      return (each.kind == Kind::clients || each.kind == Kind::all || each.kind == Kind::site) &&
             applies_on(cluster.layout(), each, site);
    };
    if (std::ranges::any_of(selectors, takes_clients))
      nodes.push_back(cluster.layout().admin(site));
  }
  return nodes;
}

}  // namespace highwater::cluster
