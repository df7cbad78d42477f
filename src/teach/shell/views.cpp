#include "teach/shell/views.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "present/replay/replica_view.hpp"
#include "present/report/history.hpp"
#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"
#include "present/report/summary.hpp"
#include "run/inspection.hpp"
#include "scenario/json/write.hpp"
#include "scenario/sites.hpp"
#include "teach/shell/words.hpp"

namespace highwater::shell {
namespace {

using report::leader_text;
using report::number_text;
using report::Rows;

constexpr std::size_t most_news = 40;
constexpr std::size_t most_partitions = 8;

std::string brokers_text(const BrokerList& brokers) {
  return brokers.empty() ? "none" : report::list_text(brokers);
}

std::string role_text(const cluster::Cluster& cluster, BrokerId broker, PartitionId id) {
  const NodeId node = cluster.layout().node_of(broker, id);
  const std::optional<replay::Belief> belief = replay::belief_of(cluster, node, id);
  if (!belief) {
    const cluster::NodeStatus status = inspect_node(cluster, node);
    const log::StoredLog* stored = cluster.nodes.stored_log(node, id);
    if (stored != nullptr && status.log_dirs[raw(stored->volume)].offline) return "offline";
    return std::string{status.reason.value_or(name_of(status.state))};
  }
  const std::string role = belief->isr ? "leads" : "follows " + leader_text(belief->leader);
  return belief->leader == cluster.partition(id).leader ? role : role + " (stale)";
}

// "e0: 0-99, e2: 100-119"
std::string epochs_text(const log::StoredLog* stored) {
  replay::EpochRuns runs;
  if (stored != nullptr) replay::extend(runs, *stored, stored->first_offset());
  std::string text;
  for (std::size_t at = 0; at < runs.size(); ++at) {
    const Offset end = at + 1 < runs.size() ? runs[at + 1].start : stored->end_offset();
    text += fmt::format("{}e{}: {}-{}", at == 0 ? "" : ", ", raw(runs[at].epoch),
                        runs[at].start.value, end.value - 1);
  }
  return text.empty() ? "-" : text;
}

std::string partition_text(const cluster::Cluster& cluster, PartitionId id) {
  const PartitionState& state = cluster.partition(id);
  Rows rows{{"Replica", "Role", "Offsets, by epoch", "Log end", "High watermark", "On disk"}};
  for (const BrokerId broker : state.replicas) {
    const NodeId node = cluster.layout().node_of(broker, id);
    const replay::Extent extent = replay::extent_of(cluster, node, id);
    rows.push_back({report::broker_name(broker), role_text(cluster, broker, id),
                    epochs_text(cluster.nodes.stored_log(node, id)), number_text(extent.end.value),
                    number_text(extent.high_watermark.value), number_text(extent.flushed.value)});
  }
  return fmt::format("{}: leader {}, epoch {}, ISR {}, ELR {}\n{}", cluster.layout().name_of(id),
                     leader_text(state.leader), raw(state.leader_epoch), brokers_text(state.isr),
                     brokers_text(state.elr), report::table_text(rows, 3));
}

}  // namespace

std::string news_text(cluster::Result so_far, Instant since) {
  std::erase_if(so_far.happenings, [&](const auto& each) { return each.moment.at < since; });
  std::erase_if(so_far.expectations, [&](const auto& each) { return each.at < since; });
  std::vector<report::HistoryLine> lines = report::history_lines(so_far);
  const std::size_t left_out = report::keep_weightiest(lines, most_news);
  std::string text;
  for (const report::HistoryLine& line : lines) text += report::timed_line(line.at, line.text);
  if (left_out > 0) text += fmt::format("(and {} lesser lines)\n", left_out);
  for (const cluster::ExpectationResult& each : so_far.expectations) {
    if (!each.ok) text += report::timed_line(each.at, report::tell_failure(so_far, each));
  }
  return text;
}

std::string logs_text(const cluster::Cluster& cluster, const std::string& pattern) {
  const bool lacks_cluster =
      cluster.nodes.blueprint().scenario.names_clusters() && scenario::cluster_in(pattern).empty();
  const std::string full = lacks_cluster ? scenario::qualified("*", pattern) : pattern;
  std::vector<PartitionId> ids = cluster.layout().partitions_matching(full);
  if (ids.empty()) ids = cluster.layout().partitions_matching(full + "-*");
  std::erase_if(ids, [&](PartitionId id) { return !cluster.has(id); });
  if (ids.empty()) throw Refusal("no partition matches " + in_quotes(pattern));
  std::string text;
  for (const PartitionId id : std::span{ids}.first(std::min(ids.size(), most_partitions)))
    text += partition_text(cluster, id);
  if (ids.size() > most_partitions)
    text +=
        fmt::format("(and {} more; name a partition to see it)\n", ids.size() - most_partitions);
  return text;
}

std::string steps_text(const scenario::Scenario& scenario) {
  std::string text;
  for (const scenario::Step& step : scenario.timeline)
    text += report::printable(scenario::write(step)) + "\n";
  return text.empty() ? "The timeline is empty.\n" : text;
}

}  // namespace highwater::shell
