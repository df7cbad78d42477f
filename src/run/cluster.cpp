#include "run/cluster.hpp"

namespace highwater::cluster {

Cluster::Cluster(const std::shared_ptr<const Blueprint>& blueprint)
    : nodes(blueprint), faults(blueprint->layout->nodes().size()), event_log(*blueprint->layout) {
  for (const SiteId site : layout().sites()) {
    sites.emplace_back(blueprint->audit_setups[raw(site)]);
    outages.emplace_back(layout().partition_count(), site);
  }
  if (blueprint->crossing_setup) crossing.emplace(blueprint->crossing_setup);
}

void Cluster::widen(const std::shared_ptr<const Blueprint>& blueprint) {
  const auto first_new = static_cast<NodeId>(layout().nodes().size());
  nodes.widen(blueprint);
  sites.front().observer.widen(layout().names());
  sites.front().audit.widen(blueprint->audit_setups.front());
  event_log.widen(layout().partition_count());
  outages.front().widen(layout().partition_count());
  for (NodeId client = first_new; raw(client) < layout().nodes().size(); client = next(client)) {
    faults.admit(nodes, client);
    nodes.start(client);
  }
}

std::vector<PartitionId> Cluster::partitions() const {
  std::vector<PartitionId> ids = layout().partitions();
  std::erase_if(ids, [this](PartitionId id) { return !has(id); });
  return ids;
}

const PartitionState& Cluster::partition(PartitionId id) const {
  static const PartitionState uncreated;
  const PartitionState* state = observer_of(id).metadata().find(id);
  return state != nullptr ? *state : uncreated;
}

std::optional<BrokerId> Cluster::coordinator_of(GroupId group) const {
  const SiteId site = layout().site_of(group);
  const auto id = broker::partition_of(group, *layout().names(site), observer(site).metadata());
  return id ? partition(*id).leader : std::nullopt;
}

audit::Account Cluster::account(NodeId client) const {
  audit::Account account = audit().ledger().account(client, now());
  if (!crossing) return account;
  for (const audit::SiteAudit& site : std::span{sites}.subspan(1))
    account += site.audit.ledger().account(client, now());
  account.records = counts(client);
  return account;
}

audit::RecordCounts Cluster::counts(NodeId client) const {
  audit::RecordCounts counts;
  for (const audit::SiteAudit& site : sites) counts += site.audit.ledger().counts(client);
  if (crossing && crossing->fail_overs().counts().contains(client))
    counts += crossing->fail_overs().counts().at(client);
  return counts;
}

audit::RecordCounts Cluster::totals() const {
  audit::RecordCounts totals;
  for (const audit::SiteAudit& site : sites) totals += site.audit.ledger().totals();
  if (!crossing) return totals;
  for (const auto& [client, counts] : crossing->fail_overs().counts()) {
    if (layout().node(client).kind == NodeKind::consumer) totals += counts;
  }
  return totals;
}

}  // namespace highwater::cluster
