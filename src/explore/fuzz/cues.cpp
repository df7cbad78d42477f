#include "explore/fuzz/cues.hpp"

#include "kafka/controller/broker_list.hpp"
#include "scenario/settings.hpp"

namespace highwater::explore {
namespace {

using MaybeCue = std::optional<Cue>;

MaybeCue cue_in_record(const MetadataRecord& record, NodeId controller, SiteId site,
                       const cluster::Layout& layout) {
  using enum Cue::Kind;
  const auto& brokers = layout.brokers(site);
  return std::visit(
      Overloaded{
          [&](const RegisterBrokerRecord& each) {
            return Cue{registration, brokers.at(each.registration.id)};
          },
          [&](const BrokerChangeRecord& each) { return Cue{fencing, brokers.at(each.broker)}; },
          [&](const auto& /*any other*/) { return Cue{config_change, controller}; },
          [&](const PartitionRecord& each) {
            const std::optional<BrokerId>& leader = each.state->leader;
            return Cue{each.reason.elected_from ? election : isr_change,
                       leader ? brokers.at(*leader) : controller,
                       {},
                       each.partition};
          },
      },
      record);
}

Cue cue_in_proposal(NodeId leader, const IsrProposed& proposed, const cluster::Layout& layout) {
  const bool grows = proposed.to.size() > proposed.from.size();
  const BrokerList changed = grows ? controller::without(proposed.to, proposed.from)
                                   : controller::without(proposed.from, proposed.to);
  return {grows ? Cue::Kind::isr_growing : Cue::Kind::isr_shrinking, leader,
          layout.node_of(changed.front(), proposed.partition), proposed.partition};
}

}  // namespace

bool Cue::is_turn() const {
  switch (kind) {
    using enum Kind;
    case append:
    case commit:
    case acknowledgement:
    case transaction:
    case message: return false;
    case election:
    case isr_change:
    case registration:
    case fencing:
    case new_role:
    case isr_shrinking:
    case isr_growing:
    case truncation:
    case broker_phase:
    case quorum_role:
    case failover:
    case config_change:
    case crossing:
    case group_change: return true;
  }
  HW_UNREACHABLE();
}

std::optional<Cue> cue_in(const Observation& observation, const cluster::Cluster& cluster) {
  using enum Cue::Kind;
  const NodeId node = observation.node;
  const auto about = [node](Cue::Kind kind, PartitionId partition) -> MaybeCue {
    return Cue{kind, node, {}, partition};
  };
  return std::visit(
      Overloaded{
          [&](const BatchAppended& fact) { return about(append, fact.partition); },
          [&](const HighWatermarkMoved& fact) {
            return fact.leads ? about(commit, fact.partition) : MaybeCue{};
          },
          [&](const RecordsAcked& fact) -> MaybeCue {
            return Cue{acknowledgement, cluster.layout().node_of(fact.broker, fact.partition), node,
                       fact.partition};
          },
          [&](const MessageSent& fact) -> MaybeCue {
            return Cue{message, node, fact.to, {}, fact.api};
          },
          [&](const MetadataCommitted& fact) {
            const auto records = fact.entry.all_records();
            return records.empty()
                       ? MaybeCue{}
                       : cue_in_record(records.front(), node, observation.site, cluster.layout());
          },
          [&](const RoleChanged& fact) { return about(new_role, fact.partition); },
          [&](const IsrProposed& fact) -> MaybeCue {
            return cue_in_proposal(node, fact, cluster.layout());
          },
          [&](const DivergenceFound& fact) { return about(truncation, fact.partition); },
          [&](const BrokerPhaseChanged&) -> MaybeCue { return Cue{broker_phase, node}; },
          [&](const GroupEvent& fact) -> MaybeCue { return Cue{group_change, node, fact.member}; },
          [&](const PositionMoved& fact) {
            return fact.cause == PositionMoved::Cause::committed
                       ? about(group_change, fact.partition)
                       : MaybeCue{};
          },
          [&](const TransactionChanged& fact) -> MaybeCue {
            return Cue{
                fact.cause == TransactionChanged::Cause::request ? transaction : group_change,
                node,
                {},
                broker::partition_of(fact.id, *cluster.layout().names(observation.site),
                                     cluster.observer(observation.site).metadata())};
          },
          [&](const QuorumRoleChanged&) -> MaybeCue { return Cue{quorum_role, node}; },
          [&](const ControllerActivated&) -> MaybeCue { return Cue{failover, node}; },
          [&](const OneOf<MirrorEvent, FailedOver> auto&) -> MaybeCue {
            return Cue{crossing, node};
          },
          [](const auto&) { return MaybeCue{}; },
      },
      observation.fact);
}

std::uint64_t protocol_state(const Cue& cue, const cluster::Cluster& cluster,
                             PartitionId partition) {
  const PartitionState& state = cluster.partition(partition);
  const audit::PartitionAudit& audited = cluster.audit_of(partition).partition(partition);
  const Offset committed = audited.committed_log().end();
  std::uint64_t replicas = 0;  // a sum, so that their order does not count
  for (const BrokerId broker : state.replicas) {
    const NodeId node = cluster.layout().node_of(broker, partition);
    const log::StoredLog* stored = cluster.nodes.stored_log(node, partition);
    const Offset end = stored != nullptr ? stored->end_offset() : Offset{};
    std::uint64_t traits = 1;
    for (const bool trait :
         {broker == state.leader, contains(state.isr, broker), contains(state.elr, broker),
          cluster.nodes.is_down(node), audited.is_suspect(node), end<committed, end> committed,
          node == cue.node}) {
      traits = traits << 1U | static_cast<std::uint64_t>(trait);
    }
    replicas += sim::scramble(traits);
  }
  const bool controller_is_down = cluster.nodes.is_down(
      cluster.event_log.active_controller(cluster.layout().site_of(partition)));
  return sim::fold(sim::fold(replicas, raw(cue.kind)),
                   static_cast<std::uint64_t>(controller_is_down));
}

Api in_mode_of(const cluster::Cluster& cluster, PartitionId partition, Api api) {
  const scenario::Scenario& scenario = cluster.nodes.blueprint().scenario;
  const SiteId site = cluster.layout().site_of(partition);
  if (!scenario.at(site).uses_zookeeper()) return api;
  switch (api) {
    case Api::alter_partition:
      return rules_of(scenario, site).alter_partition ? api : Api::zookeeper;
    case Api::broker_heartbeat: return Api::zookeeper;
    case Api::quorum_fetch: return Api::leader_and_isr;
    case Api::broker_registration: return Api::update_metadata;
    case Api::vote: return Api::zookeeper_election;
    case Api::begin_quorum_epoch: return Api::zookeeper_quorum;
    default: return api;
  }
}

}  // namespace highwater::explore
