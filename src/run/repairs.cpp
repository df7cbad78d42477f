#include "run/repairs.hpp"

#include <ranges>

#include "kafka/config/keys.hpp"
#include "scenario/releases.hpp"

namespace highwater::cluster {

namespace {

const broker::ServerSetup& present_setup(const Nodes& nodes, NodeId server) {
  return std::get<broker::ServerSetup>(nodes.setup_of(server));
}

bool is_in_service(const Cluster& cluster, NodeId id) {
  return runs_kafka(cluster.layout().node(id)) && !cluster.nodes.is_absent(id) &&
         !cluster.faults.is_removed(id);
}

bool is_outpaced(const Cluster& cluster, SiteId site, const InterBrokerVersions& understands) {
  return std::ranges::any_of(cluster.layout().brokers(site), [&](const auto& entry) {
    const InterBrokerVersions& sends = present_setup(cluster.nodes, entry.second).member.sends;
    return is_in_service(cluster, entry.second) &&
           (sends.fetch > understands.fetch || sends.leader_and_isr > understands.leader_and_isr ||
            sends.update_metadata > understands.update_metadata);
  });
}

bool fits(const Cluster& cluster, SiteId site, const broker::ServerSetup& setup) {
  if (!setup.member.rules.uses_zookeeper())
    return setup.member.supports.includes(cluster.observer(site).metadata().features);
  return setup.knows_its_protocol && !is_outpaced(cluster, site, setup.limits.understands);
}

// The newest release that fits, of those that any server has been given.
void refit(Cluster& cluster, NodeId server, SiteId site) {
  Nodes& nodes = cluster.nodes;
  const auto will_fit = [&] {
    const NodeSetup* next = nodes.refits().next(server);
    return next != nullptr && fits(cluster, site, std::get<broker::ServerSetup>(*next));
  };
  std::vector<Release> releases = nodes.refits().releases();
  std::ranges::copy(releases_in(nodes.blueprint().scenario, site), std::back_inserter(releases));
  std::ranges::sort(releases, std::greater{});
  for (const Release& release : releases) {
    if (will_fit()) return;
    nodes.refits().upgrade(nodes.blueprint(), server, release, {});
  }
  if (!will_fit())
    nodes.refits().upgrade(
        nodes.blueprint(), server, releases.front(),
        {{keys::inter_broker_protocol_version, name_of(releases.front().line())}});
}

}  // namespace

void begin_repairs(Cluster& cluster) {
  Nodes& nodes = cluster.nodes;
  nodes.refits().cancel_moves();
  nodes.world().network().forward_old_addresses();
  for (const NodeId server : cluster.layout().nodes_of(NodeKind::server))
    nodes.world().disk(server).volumes().set_capacity(std::nullopt);
  for (const SiteId site : cluster.layout().sites()) {
    for (const auto& [broker, node] : cluster.layout().brokers(site)) {
      if (cluster.faults.is_removed(node))
        nodes.environment().sites[raw(site)].written_off.push_back(broker);
    }
  }
}

void go_on_repairing(Cluster& cluster) {
  Nodes& nodes = cluster.nodes;
  for (NodeId id{}; raw(id) < cluster.layout().nodes().size(); id = next(id)) {
    if (cluster.layout().node(id).kind != NodeKind::server) continue;
    const auto* server = nodes.find<broker::Server>(id);
    if (server == nullptr && cluster.faults.is_removed(id) && !nodes.is_discarded(id))
      nodes.wipe(id, true);
    const SiteId site = nodes.site_of(id);
    const bool is_misfit = nodes.has_several_releases() && is_in_service(cluster, id) &&
                           !fits(cluster, site, present_setup(nodes, id));
    if (is_misfit) refit(cluster, id, site);
    if (server == nullptr) continue;
    if (cluster.observer(site).metadata().client_quotas)
      nodes.tell<broker::Server>(id,
                                 [](broker::Server& running, Context&) { running.lift_quotas(); });
    if (server->raft_thread_death()) {
      nodes.kill(id);  // a controlled shutdown would wait for metadata
    } else if (is_misfit || (server->offline_directories() != 0 && !server->is_starting())) {
      nodes.stop(id);
    }
  }
}

}  // namespace highwater::cluster
