#include "teach/shell/status.hpp"
#include "scenario/json/actions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "present/report/narrator.hpp"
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

void add_disk_facts(const cluster::Cluster& cluster, NodeId id, std::vector<std::string>& facts) {
  const auto dirs = inspect_node(cluster, id).log_dirs;
  const VolumeSet full = cluster.nodes.world().disk(id).volumes().full();
  for (std::size_t index = 0; index < dirs.size(); ++index) {
    const cluster::LogDirStatus& dir = dirs[index];
    const std::string name = dirs.size() == 1 ? "disk" : fmt::format("directory {}", index);
    const bool is_full = (full & sim::only(static_cast<Volume>(index))) != 0;
    if (is_full || dir.offline) {
      facts.push_back(fmt::format("{} {}{}{}", name, is_full ? "full" : "",
                                  is_full && dir.offline ? ", " : "",
                                  dir.offline ? "offline" : ""));
    } else if (dir.capacity) {
      facts.push_back(fmt::format("{} {}% full", name, dir.used * 100 / *dir.capacity));
    }
  }
}

std::string server_detail(const cluster::Cluster& cluster, NodeId id) {
  const cluster::NodeInfo& node = cluster.layout().node(id);
  const MetadataImage& metadata = cluster.observer(node.site).metadata();
  if (cluster.nodes.is_discarded(id)) {
    const bool is_kraft = !cluster.nodes.blueprint().scenario.at(node.site).uses_zookeeper();
    return is_kraft && metadata.find(node.broker.value()) != nullptr ? "still registered" : "";
  }
  std::vector<std::string> facts;
  if (id == cluster.event_log.active_controller(node.site))
    facts.emplace_back("the latest active controller");
  if (inspect_node(cluster, id).has_lost_raft_thread)
    facts.emplace_back("has lost its raft thread");
  if (node.controller && metadata.voters &&
      std::ranges::count(*metadata.voters, id, &ControllerIdentity::node) == 0)
    facts.emplace_back("not a voter");
  if (node.broker && !metadata.is_active(*node.broker))
    facts.emplace_back("out of service, as the controller sees it");
  add_disk_facts(cluster, id, facts);
  return fmt::format("{}", fmt::join(facts, "; "));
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
  if (node.kind != cluster::NodeKind::real) return server_detail(cluster, id);
  const scenario::RealClient& client = cluster.nodes.blueprint().scenario.real_clients[node.index];
  if (client.acks) return "real; " + number_text(counts.acked) + " acknowledged";
  return client.consumes ? "real; " + number_text(counts.consumed) + " fetched" : "real";
}

// None for a client, a ZooKeeper server, or a broker that is gone.
std::optional<Release> running_release(const cluster::Cluster& cluster, NodeId id) {
  return cluster.nodes.is_discarded(id) ? std::nullopt : inspect_node(cluster, id).kafka;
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

// Steps that go on in the background can wait for ever, and say nothing meanwhile.
std::string waiting_text(const Session& session) {
  const cluster::Result so_far = session.simulation().so_far();
  std::string text;
  for (const cluster::AdminResult& call : so_far.admin) {
    if (call.finished_at || !call.waiting) continue;
    text += report::wrapped(
                fmt::format("The {} of {} is {}.",
                            name_of(session.scenario().timeline[call.step].action),
                            report::clock_text(call.at), report::tell_wait(so_far, *call.waiting)),
                0) +
            "\n";
  }
  return text;
}

}  // namespace

// A client stands under the cluster that it uses now.
std::string nodes_text(const cluster::Cluster& cluster, SiteId site) {
  const scenario::Scenario& scenario = cluster.nodes.blueprint().scenario;
  report::Rows rows{{"Node", "State", "Kafka", ""}};
  std::set<Release> releases;
  for (const NodeId id : select(cluster, {scenario::Selector{}})) {
    const cluster::NodeInfo& node = cluster.layout().node(id);
    if (cluster.nodes.site_of(id) != site || node.kind == cluster::NodeKind::mirror) continue;
    const std::optional<Release> release = running_release(cluster, id);
    if (release) releases.insert(*release);
    rows.push_back({report::printable(node.name), state_text(cluster, id),
                    release ? name_of(*release) : "", node_detail(cluster, id)});
  }
  if (releases.empty()) releases.insert(scenario.release_of(site));
  if (releases == std::set{scenario.release_of(site)}) {
    for (std::vector<std::string>& row : rows) row.erase(row.begin() + 2);
  }
  std::string table = report::table_text(rows, rows.front().size());
  if (!scenario.names_clusters()) return table;
  return fmt::format("{}: Kafka {}{} with {}\n{}", scenario.at(site).name,
                     name_of(*releases.begin()),
                     releases.size() > 1 ? " to " + name_of(*releases.rbegin()) : "",
                     scenario.at(site).uses_zookeeper() ? "ZooKeeper" : "KRaft", table);
}

std::string status_text(const Session& session, std::optional<SiteId> only) {
  std::string text;
  for (const SiteId site : only ? std::vector{*only} : session.scenario().sites())
    text += nodes_text(session.simulation().cluster(), site);
  return text + mirrors_text(session, only) + waiting_text(session);
}

}  // namespace highwater::shell
