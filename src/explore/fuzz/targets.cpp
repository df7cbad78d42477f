#include "explore/fuzz/targets.hpp"

#include <algorithm>
#include <functional>

namespace highwater::explore {
namespace {

using NodeList = std::vector<NodeId>;

enum class Part : std::uint8_t {
  leader,
  in_sync_follower,
  electable,  // in the ISR or the ELR
  outsider,   // a replica outside the ISR
  replica,
  followers,
  replicas,
  active_controller,
  voter,
  some_voters,
  voters,
  client,
  clients,
  member,  // of a group
  rack,
  server,
  servers,
  mirror,
  foreign_servers,
};

using Weights = std::initializer_list<std::pair<Part, std::int64_t>>;

NodeList one_node_of(Dice& dice, const NodeList& nodes) {
  return nodes.empty() ? NodeList{} : NodeList{dice.one_in(nodes)};
}

NodeList replicas_where(const Occasion& occasion, auto wanted) {
  NodeList nodes;
  for (const BrokerId broker : occasion.cluster.partition(occasion.partition).replicas) {
    if (wanted(broker))
      nodes.push_back(occasion.cluster.layout().node_of(broker, occasion.partition));
  }
  return nodes;
}

NodeList present_where(const Occasion& occasion, auto wanted) {
  NodeList nodes = occasion.cluster.layout().nodes_where(wanted);
  std::erase_if(nodes, [&](NodeId node) { return occasion.cluster.nodes.is_absent(node); });
  return nodes;
}

NodeList majority_of(Dice& dice, NodeList nodes) {
  dice.shuffle(nodes);
  nodes.resize(nodes.size() / 2 + 1);
  return nodes;
}

NodeList players_of(const Occasion& occasion, Part part) {
  Dice& dice = occasion.dice;
  const cluster::Layout& layout = occasion.cluster.layout();
  const PartitionState& state = occasion.cluster.partition(occasion.partition);
  const SiteId site = occasion.site();
  const auto is_server = [site](const cluster::NodeInfo& node) {
    return node.kind == cluster::NodeKind::server && node.site == site;
  };
  const auto any = [](BrokerId) { return true; };
  const auto follows = [&](BrokerId broker) { return broker != state.leader; };
  const auto in_isr = [&](BrokerId broker) { return contains(state.isr, broker); };
  const auto one_replica = [&](auto wanted) {
    return one_node_of(dice, replicas_where(occasion, wanted));
  };
  switch (part) {
    case Part::leader: return replicas_where(occasion, std::not_fn(follows));
    case Part::in_sync_follower:
      return one_replica([&](BrokerId each) { return follows(each) && in_isr(each); });
    case Part::electable:
      return one_replica([&](BrokerId each) { return in_isr(each) || contains(state.elr, each); });
    case Part::outsider: return one_replica(std::not_fn(in_isr));
    case Part::replica: return one_replica(any);
    case Part::followers: return replicas_where(occasion, follows);
    case Part::replicas: return replicas_where(occasion, any);
    case Part::active_controller: return {occasion.cluster.event_log.active_controller(site)};
    case Part::voter: return one_node_of(dice, layout.voters(site));
    case Part::some_voters: return majority_of(dice, layout.voters(site));
    case Part::voters: return layout.voters(site);
    case Part::client:
      return one_node_of(dice, layout.nodes_where(std::mem_fn(&cluster::NodeInfo::is_client)));
    case Part::clients: return layout.nodes_where(std::mem_fn(&cluster::NodeInfo::is_client));
    case Part::rack: {
      const NodeList some = one_replica(any);
      const std::optional<RackId> rack = some.empty() ? std::nullopt : layout.node(some[0]).rack;
      return present_where(
          occasion, [&](const cluster::NodeInfo& node) { return rack && node.rack == rack; });
    }
    case Part::member:
      return one_node_of(
          dice, layout.nodes_where([](const auto& node) { return node.group.has_value(); }));
    case Part::server: return one_node_of(dice, present_where(occasion, is_server));
    case Part::mirror: return one_node_of(dice, layout.nodes_of(cluster::NodeKind::mirror));
    case Part::foreign_servers:
      return present_where(occasion, [&](const cluster::NodeInfo& node) {
        return node.kind == cluster::NodeKind::server && !is_server(node);
      });
    case Part::servers: break;
  }
  return present_where(occasion, is_server);
}

// The admin client and the probe can be party to a cue, but no timeline can name them.
NodeList if_named(const Occasion& occasion, std::optional<NodeId> node) {
  return node && occasion.cluster.layout().node(*node).has_name() ? NodeList{*node} : NodeList{};
}

}  // namespace

std::vector<NodeId> draw_targets(const Occasion& occasion) {
  using enum Part;
  Dice& dice = occasion.dice;
  if (const std::optional<Cue>& cue = occasion.cue; cue && dice.percent(45)) {
    return if_named(occasion, cue->peer && dice.percent(40) ? cue->peer : cue->node);
  }
  if (occasion.has_other_sites() && dice.percent(35))
    return players_of(occasion, dice.one_of({mirror, mirror, servers}));
  if (!occasion.cluster.layout().names()->groups.empty() && dice.percent(25))
    return players_of(occasion, member);
  if (occasion.has_transactions() && dice.percent(15)) return players_of(occasion, client);
  if (dice.percent(occasion.quorum_percent)) {
    return players_of(
        occasion,
        dice.weighted(Weights{{active_controller, 6}, {voter, 3}, {some_voters, 2}, {voters, 1}}));
  }
  return players_of(occasion, dice.weighted(Weights{{leader, 30},
                                                    {in_sync_follower, 18},
                                                    {electable, 8},
                                                    {outsider, 8},
                                                    {replica, 8},
                                                    {followers, 14},
                                                    {replicas, 6},
                                                    {client, 3},
                                                    {rack, 3},
                                                    {server, 2},
                                                    {servers, 1}}));
}

std::vector<NodeId> draw_peers(const Occasion& occasion, const std::vector<NodeId>& targets) {
  using enum Part;
  const std::optional<Cue>& cue = occasion.cue;
  NodeList peers;
  if (cue && cue->peer && occasion.dice.percent(60)) {
    peers = if_named(occasion, contains(targets, *cue->peer) ? cue->node : cue->peer);
  } else if (occasion.has_other_sites() && occasion.dice.percent(35)) {
    peers = players_of(occasion, occasion.dice.one_of({mirror, foreign_servers}));
  } else {
    peers = players_of(occasion, occasion.dice.weighted(Weights{{leader, 5},
                                                                {replica, 3},
                                                                {replicas, 6},
                                                                {voters, 7},
                                                                {active_controller, 2},
                                                                {voter, 1},
                                                                {clients, 2},
                                                                {servers, 3}}));
  }
  if (peers.size() == 1 && peers == targets) peers.clear();
  return peers;
}

scenario::Selectors selectors_for(const cluster::Layout& layout, const std::vector<NodeId>& nodes) {
  using Kind = scenario::Selector::Kind;
  scenario::Selectors selectors;
  for (const NodeId id : nodes) {
    const cluster::NodeInfo& node = layout.node(id);
    const std::string& site = layout.name_of(node.site);
    if (node.kind != cluster::NodeKind::server) {
      selectors.push_back({.kind = Kind::client, .name = node.name});
    } else if (node.broker) {
      selectors.push_back({.kind = Kind::broker, .id = *node.broker, .cluster = site});
    } else if (node.zookeeper) {
      selectors.push_back({.kind = Kind::zookeeper, .id = *node.zookeeper, .cluster = site});
    } else {
      selectors.push_back({.kind = Kind::controller, .id = *node.controller, .cluster = site});
    }
  }
  return selectors;
}

}  // namespace highwater::explore
