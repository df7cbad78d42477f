#include "teach/shell/status.hpp"

#include <fmt/format.h>

#include "present/report/phrases.hpp"
#include "run/copy_meter.hpp"
#include "run/inspection.hpp"
#include "run/selection.hpp"
#include "teach/shell/console.hpp"

namespace highwater::shell {
namespace {

std::string state_text(const cluster::Cluster& cluster, NodeId id) {
  const cluster::NodeStatus status = inspect_node(cluster, id);
  return std::string{status.reason.value_or(name_of(status.state))};
}

std::string node_detail(const cluster::Cluster& cluster, NodeId id) {
  using report::number_text;
  const cluster::NodeInfo& node = cluster.layout().node(id);
  const audit::RecordCounts counts = cluster.counts(id);
  if (node.kind == cluster::NodeKind::producer) {
    return fmt::format("{} sent, {} acknowledged, {} failed", number_text(counts.sent),
                       number_text(counts.acked), number_text(counts.failed));
  }
  if (node.kind == cluster::NodeKind::consumer) return number_text(counts.consumed) + " consumed";
  std::vector<std::string> facts;
  if (id == cluster.event_log.active_controller(node.site))
    facts.emplace_back("the latest active controller");
  if (node.broker && !cluster.observer(node.site).metadata().is_active(*node.broker))
    facts.emplace_back("out of service, as the controller sees it");
  return facts.empty() ? "" : report::enumerated(facts);
}

// A client stands under the cluster that it uses now.
std::string nodes_text(const Session& session, SiteId site) {
  const cluster::Cluster& cluster = session.simulation().cluster();
  report::Rows rows{{"Node", "State", ""}};
  for (const NodeId id : select(cluster, {scenario::Selector{}})) {
    const cluster::NodeInfo& node = cluster.layout().node(id);
    if (cluster.nodes.site_of(id) != site || node.kind == cluster::NodeKind::mirror) continue;
    rows.push_back(
        {report::printable(node.name), state_text(cluster, id), node_detail(cluster, id)});
  }
  std::string table = report::table_text(rows, rows.front().size());
  const scenario::Scenario& scenario = session.scenario();
  if (!scenario.names_clusters()) return table;
  return fmt::format("{}: Kafka {} with {}\n{}", scenario.at(site).name,
                     name_of(scenario.release_of(site)),
                     scenario.at(site).uses_zookeeper() ? "ZooKeeper" : "KRaft", table);
}

std::string mirrors_text(const Session& session, std::optional<SiteId> only) {
  const scenario::Scenario& scenario = session.scenario();
  const cluster::Cluster& cluster = session.simulation().cluster();
  const std::vector<NodeId> mirrors =
      cluster.layout().nodes_where([&](const cluster::NodeInfo& node) {
        if (node.kind != cluster::NodeKind::mirror) return false;
        const scenario::Mirror& entry = scenario.mirrors[node.index];
        return !only || scenario.site_named(entry.from) == only ||
               scenario.site_named(entry.to) == only;
      });
  if (mirrors.empty()) return "";
  cluster::CopyMeter meter{cluster};
  replay_to(meter, session);
  meter.look_around(cluster);
  report::Rows rows{{"Mirror", "State", "From", "To", "Records behind", "Oldest"}};
  for (const NodeId id : mirrors) {
    const scenario::Mirror& entry = scenario.mirrors[cluster.layout().node(id).index];
    const cluster::MirrorLag lag = meter.lag_of(id);
    rows.push_back({report::printable(entry.name), state_text(cluster, id), entry.from, entry.to,
                    report::number_text(lag.records),
                    lag.since ? report::rough_text(lag.age_at(session.now())) : "-"});
  }
  return "Mirrors\n" + report::table_text(rows, 4);
}

}  // namespace

std::string status_text(const Session& session, std::optional<SiteId> only) {
  std::string text;
  for (const SiteId site : only ? std::vector{*only} : session.scenario().sites())
    text += nodes_text(session, site);
  return text + mirrors_text(session, only);
}

}  // namespace highwater::shell
