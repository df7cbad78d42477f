#include "present/replay/quotas.hpp"

#include <string>

namespace highwater::replay {
namespace {

const std::string& id_of_client(const cluster::Cluster& cluster, NodeId client) {
  return (*cluster.nodes.blueprint().client_ids)[raw(client)];
}

// Its own, or else the default.
std::optional<sim::Bandwidth> quota_of(const cluster::Cluster& cluster, NodeId client,
                                       bool fetches) {
  const cluster::NodeInfo& info = cluster.layout().node(client);
  if (!info.is_processor && fetches != (info.kind == cluster::NodeKind::consumer))
    return std::nullopt;
  const auto& table = cluster.observer(cluster.nodes.site_of(client)).metadata().client_quotas;
  if (!table) return std::nullopt;
  const auto direction = fetches ? &ClientQuota::fetch : &ClientQuota::produce;
  for (const auto& id :
       {std::optional{id_of_client(cluster, client)}, std::optional<std::string>{}}) {
    const auto entry = table->find(id);
    if (entry != table->end() && entry->second.*direction) return entry->second.*direction;
  }
  return std::nullopt;
}

// A processor can have two, and shows the lower.
std::optional<sim::Bandwidth> lowest_quota_of(const cluster::Cluster& cluster, NodeId client) {
  const std::optional<sim::Bandwidth> in = quota_of(cluster, client, true);
  const std::optional<sim::Bandwidth> out = quota_of(cluster, client, false);
  return in && (!out || in->bytes_per_second < out->bytes_per_second) ? in : out;
}

}  // namespace

Quotas::Quotas(const cluster::Cluster& cluster, const Budget& budget)
    : limits(budget.changes),
      clients_(cluster.layout().nodes_where(
          [](const cluster::NodeInfo& node) { return node.is_client(); })) {
  for (std::size_t node = 0; node < cluster.layout().nodes().size(); ++node) limits.add();
  look_at_rates(cluster);
}

void Quotas::hear(const Observation& observation, const cluster::Cluster& cluster) {
  std::visit(Overloaded{
                 [&](const ClientThrottled& fact) { note_hit(cluster, observation.site, fact); },
                 [&](const MetadataCommitted& committed) {
                   committed.entry.for_each<ClientQuotasRecord>(
                       [&](const ClientQuotasRecord&) { look_at_rates(cluster); });
                 },
                 [&](const FailedOver&) { look_at_rates(cluster); },
                 [&](const SettlingBegan&) {
                   are_lifted_ = true;
                   look_at_rates(cluster);
                 },
                 [](const auto&) {},
             },
             observation.fact);
}

void Quotas::look_at_rates(const cluster::Cluster& cluster) {
  for (const NodeId client : clients_) {
    const std::optional<sim::Bandwidth> rate =
        are_lifted_ ? std::nullopt : lowest_quota_of(cluster, client);
    const Track<Limit>& track = limits[raw(client)];
    if (track.empty() || track.back().value.rate != rate)
      limits.set(raw(client), cluster.now(), {rate});
  }
}

void Quotas::note_hit(const cluster::Cluster& cluster, SiteId site,
                      const ClientThrottled& throttled) {
  for (const NodeId client : clients_) {
    const std::optional<sim::Bandwidth> rate = limits[raw(client)].back().value.rate;
    if (rate && cluster.nodes.site_of(client) == site &&
        quota_of(cluster, client, throttled.fetches) &&
        id_of_client(cluster, client) == throttled.client_id)
      limits.set(raw(client), cluster.now(), {rate, true});
  }
}

}  // namespace highwater::replay
