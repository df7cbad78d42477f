#include "run/actions.hpp"

#include <algorithm>

#include "run/admin_requests.hpp"
#include "run/selection.hpp"
#include "scenario/sites.hpp"

namespace highwater::cluster {
namespace {

using scenario::Selectors;

sim::NodeSet set_of(const std::vector<NodeId>& nodes) {
  sim::NodeSet set;
  for (const NodeId node : nodes) set.insert(node);
  return set;
}

// One visit per kind of action.
class Player {
 public:
  // `site` is where an operator's call goes.
  Player(Cluster& cluster, StepId step, SiteId site)
      : cluster_(&cluster),
        nodes_(&cluster.nodes),
        faults_(&cluster.faults),
        step_(step),
        site_(site) {}

  Effect operator()(const scenario::Stop& stop) { return hold(stop.nodes, &Faults::stop); }
  Effect operator()(const scenario::Crash& crash) { return hold(crash.nodes, &Faults::crash); }
  Effect operator()(const scenario::PowerOff& off) {
    return hold(off.nodes, &Faults::power_off, off.lose);
  }
  Effect operator()(const scenario::Wipe& wipe) { return hold(wipe.nodes, &Faults::wipe); }
  Effect operator()(const scenario::Pause& pause) { return hold(pause.nodes, &Faults::pause); }
  Effect operator()(const scenario::SlowDisk& slow) {
    return hold(slow.nodes, &Faults::slow_disk, slow.by);
  }
  Effect operator()(const scenario::FailDisk& fail) {
    return hold(fail.nodes, &Faults::fail_disk, fail.dir);
  }
  Effect operator()(const scenario::FillDisk& fill) {
    return hold(fill.nodes, &Faults::fill_disk, fill.dir);
  }

  Effect operator()(const scenario::Start& start) {
    return for_each(start.nodes, false, [&](NodeId node) { return faults_->start(*nodes_, node); });
  }
  Effect operator()(const scenario::Resume& resume) {
    return for_each(resume.nodes, false,
                    [&](NodeId node) { return faults_->resume(*nodes_, node); });
  }
  Effect operator()(const scenario::Heal& heal) {
    Selectors selectors = heal.nodes;
    if (selectors.empty()) selectors.emplace_back();
    const std::vector<NodeId> healed = on_network(selectors);
    if (healed.empty()) return {.matched = false};
    announce(false, select(*cluster_, selectors));
    return {.changed = faults_->heal(*nodes_, healed)};
  }

  Effect operator()(const scenario::Cut& cut) {
    return between(cut.from, cut.to, {.opened_by_from = cut.one_way});
  }
  Effect operator()(const scenario::Delay& delay) {
    return between(delay.from, delay.to,
                   {.type = sim::LinkFault::Type::delay,
                    .by = delay.by,
                    .kinds = delay.requests.value_or(~ApiSet{}),
                    .holds_control = !delay.requests});
  }
  Effect operator()(const scenario::Throttle& throttle) {
    return between(throttle.from, throttle.to,
                   {.type = sim::LinkFault::Type::throttle,
                    .bandwidth = throttle.bandwidth,
                    .loss = throttle.loss});
  }
  Effect operator()(const scenario::Isolate& isolate) {
    const std::vector<NodeId> isolated = on_network(isolate.nodes);
    const std::vector<NodeId> spared = on_network(isolate.except);
    if (isolated.empty() || (spared.empty() && !isolate.except.empty())) return {.matched = false};
    sim::LinkFault fault{.from = set_of(isolated), .to = everyone()};
    for (const NodeId node : isolated) fault.to.erase(node);
    for (const NodeId node : spared) fault.to.erase(node);
    announce(true, select(*cluster_, isolate.nodes), select(*cluster_, isolate.except));
    return {.changed = faults_->add_link_fault(*nodes_, step_, fault, true)};
  }
  Effect operator()(const scenario::Lag& lag) {
    std::vector<NodeId> brokers = select(*cluster_, lag.nodes);
    std::erase_if(brokers, [&](NodeId node) { return !layout().node(node).broker; });
    if (brokers.empty()) return {.matched = false};
    const sim::LinkFault fault{.type = sim::LinkFault::Type::delay,
                               .from = set_of(brokers),
                               .to = everyone(),
                               .opened_by_from = true,
                               .by = lag.by,
                               .kinds = only(Api::replica_fetch),
                               .holds_control = false};
    announce(true, brokers);
    return {.changed = faults_->add_link_fault(*nodes_, step_, fault, true)};
  }
  Effect operator()(const scenario::Reset& reset) {
    const sim::NodeSet from = set_of(on_network(reset.from));
    const sim::NodeSet to = set_of(on_network(reset.to));
    if (from.empty() || to.empty()) return {.matched = false};
    announce(false, select(*cluster_, reset.from), select(*cluster_, reset.to));
    return {.changed = nodes_->world().network().reset(nodes_->world().agenda(), from, to) > 0};
  }

  Effect operator()(const scenario::Produce& produce) {
    const scenario::Selector producer{scenario::Selector::Kind::client, {}, produce.producer};
    return for_each({producer}, false, [&](NodeId node) {
      return !nodes_->world().is_paused(node) && !nodes_->is_stopping(node) &&
             nodes_->tell<apps::ProducerApp>(node,
                                             [&](apps::ProducerApp& running, Context& context) {
                                               running.offer(context, produce.count);
                                             });
    });
  }
  Effect operator()(const scenario::Elect& elect) {
    std::optional<std::vector<PartitionId>> partitions;
    if (elect.partition) partitions = std::vector{layout().partition_named(*elect.partition)};
    const ElectionType type = elect.type == scenario::Elect::Type::preferred
                                  ? ElectionType::preferred
                                  : ElectionType::unclean;
    return call([&](client::Admin& admin, Context& context) {
      admin.elect_leaders(context, step_, type, partitions);
    });
  }
  Effect operator()(const scenario::ListOffsets& list) {
    return call([&](client::Admin& admin, Context& context) {
      admin.list_offsets(context, step_, layout().topic_named(list.partition.topic),
                         layout().partition_named(list.partition));
    });
  }

  Effect operator()(const scenario::CreateTopic& create) { return submit(create); }
  Effect operator()(const scenario::AddPartitions& add) { return submit(add); }
  Effect operator()(const scenario::AlterConfig& alter) { return submit(alter); }
  Effect operator()(const scenario::Reassign& reassign) {
    return call(
        [&](client::Admin& admin, Context& context) {
          admin.reassign(context, step_, reassignment_for(layout(), reassign));
        },
        true);
  }
  Effect operator()(const scenario::AddBroker& add) {
    const NodeId node = layout().brokers(site_).at(add.id);
    announce(false, {node});
    install(node, add);
    return {.awaits_answer = true, .roll = Roll{step_, node}};
  }

  Effect operator()(const scenario::AddController& add) {
    const NodeId node = layout().controller(site_, add.id);
    announce(false, {node});
    install(node, add);
    return {.awaits_answer = true, .roll = Errand{Errand::Kind::enlist, step_, node}};
  }

  Effect operator()(const scenario::RemoveBroker& removal) {
    const NodeId node = layout().brokers(site_).at(removal.id);
    if (nodes_->is_absent(node)) return {.matched = false};
    announce(true, {node});
    return {.changed = faults_->remove(*nodes_, step_, node),
            .awaits_answer = true,
            .roll = Errand{Errand::Kind::unregister, step_, node}};
  }

  Effect operator()(const OneOf<scenario::SetFeature, scenario::RemoveController,
                                scenario::SetQuota> auto& change) {
    return submit(change);
  }

  Effect operator()(const OneOf<scenario::DeleteTopic, scenario::DeleteRecords,
                                scenario::ResetOffsets> auto& change) {
    return call([&](client::Admin& admin,
                    Context& context) { admin.use(context, step_, tool_for(layout(), change)); },
                true);
  }

  Effect operator()(const scenario::ResizeDisk& resize) {
    return for_each(resize.nodes, false, [&](NodeId node) {
      nodes_->world().disk(node).volumes().set_capacity(resize.capacity);
      return layout().node(node).kind == NodeKind::server;
    });
  }

  Effect operator()(const scenario::Upgrade& upgrade) {
    return for_each(upgrade.nodes, false, [&](NodeId node) {
      if (!runs_kafka(layout().node(node))) return false;
      nodes_->refits().upgrade(nodes_->blueprint(), node, upgrade.kafka, upgrade.config);
      return true;
    });
  }

  // Only a broker advertises a name. Other servers are found by those in files.
  Effect operator()(const scenario::ChangeAddress& change) {
    return for_each(change.nodes, false, [&](NodeId node) {
      if (layout().node(node).kind != NodeKind::server) return false;
      nodes_->refits().move(node, change.same_name || !layout().node(node).broker);
      return true;
    });
  }
  Effect operator()(const scenario::RollingRestart& restart) {
    Roll roll{*cluster_, step_, restart};
    if (roll.is_empty()) return {.matched = false};
    return {.awaits_answer = true, .roll = std::move(roll)};
  }
  Effect operator()(const scenario::FailOver& move) {
    std::vector<NodeId> clients = select(*cluster_, move.nodes);
    std::erase_if(clients, [&](NodeId node) { return !layout().node(node).is_client(); });
    if (clients.empty()) return {.matched = false};
    announce(false, clients);
    const SiteId site = nodes_->blueprint().scenario.site_named(move.to).value();
    Effect effect{.changed = false};
    for (const NodeId node : clients)
      effect.changed |= faults_->fail_over(*nodes_, step_, node, site);
    return effect;
  }

  Effect operator()(const scenario::Describe& /*describe*/) { HW_UNREACHABLE(); }
  Effect operator()(const scenario::Expectation& /*expectation*/) { HW_UNREACHABLE(); }

 private:
  [[nodiscard]] const Layout& layout() const { return cluster_->layout(); }

  // Unless it is there already.
  void install(NodeId server, const scenario::Server& file) {
    if (!nodes_->is_absent(server)) return;
    std::optional<Release> newest;
    for (const NodeId each : layout().nodes_where(
             [&](const NodeInfo& node) { return node.site == site_ && runs_kafka(node); })) {
      if (!nodes_->is_absent(each))
        newest = std::max(newest, std::optional{nodes_->release_of(each)});
    }
    if (!file.kafka && newest != nodes_->release_of(server))
      nodes_->refits().upgrade(nodes_->blueprint(), server, newest, {});
    nodes_->start(server);
  }

  void announce(bool holds, std::vector<NodeId> nodes, std::vector<NodeId> peers = {}) {
    Context{nodes_->environment(), layout().admin()}.observe(StepPlayed{
        .step = step_, .holds = holds, .nodes = std::move(nodes), .peers = std::move(peers)});
  }

  template <class Apply>
  Effect for_each(const Selectors& selectors, bool holds, Apply apply) {
    std::vector<NodeId> nodes = select(*cluster_, selectors);
    // Only the links of a real process are within reach.
    std::erase_if(nodes, [&](NodeId node) { return layout().node(node).kind == NodeKind::real; });
    if (nodes.empty()) return {.matched = false};
    announce(holds, nodes);
    Effect effect{.changed = false};
    for (const NodeId node : nodes) effect.changed |= apply(node);
    return effect;
  }

  template <class Fault, class... Details>
  Effect hold(const Selectors& selectors, Fault fault, const Details&... details) {
    return for_each(selectors, true, [&](NodeId node) {
      return (faults_->*fault)(*nodes_, step_, node, details...);
    });
  }

  [[nodiscard]] std::vector<NodeId> on_network(const Selectors& selectors) const {
    return select_on_network(*cluster_, selectors);
  }

  // A node that is cut off from everyone is cut off from a broker that comes later, too.
  [[nodiscard]] sim::NodeSet everyone() const {
    return set_of(
        layout().nodes_where([](const NodeInfo& node) { return node.kind != NodeKind::probe; }));
  }

  Effect between(const Selectors& from, const Selectors& to, sim::LinkFault fault) {
    fault.from = set_of(on_network(from));
    fault.to = set_of(on_network(to));
    if (fault.from.empty() || fault.to.empty()) return {.matched = false};
    announce(true, select(*cluster_, from), select(*cluster_, to));
    return {.changed = faults_->add_link_fault(*nodes_, step_, fault, false)};
  }

  template <class Call>
  Effect call(Call send, bool alters_cluster = false) {
    Context{nodes_->environment(), layout().admin()}.observe(
        StepPlayed{.step = step_, .alters_cluster = alters_cluster});
    nodes_->tell<client::Admin>(layout().admin(site_), send);
    return {.awaits_answer = true};
  }

  Effect submit(const auto& operation) {
    return call(
        [&](client::Admin& admin, Context& context) {
          admin.submit(context, step_, request_for(layout(), operation));
        },
        true);
  }

  Cluster* cluster_;
  Nodes* nodes_;
  Faults* faults_;
  StepId step_;
  SiteId site_;
};

}  // namespace

Effect play(Cluster& cluster, StepId step, const scenario::Step& played) {
  const SiteId site = site_of(cluster.nodes.blueprint().scenario, played);
  return std::visit(Player{cluster, step, site}, played.action);
}

}  // namespace highwater::cluster
