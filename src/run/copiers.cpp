#include "run/copiers.hpp"

#include <algorithm>

#include "run/open_transactions.hpp"

namespace highwater::cluster {
namespace {

const std::vector<audit::CrossingSetup::Route>& routes_in(const Cluster& cluster) {
  return cluster.nodes.blueprint().crossing_setup->routes;
}

std::vector<Offset> source_ends(const Cluster& cluster) {
  std::vector<Offset> ends;
  for (const audit::CrossingSetup::Route& route : routes_in(cluster))
    ends.push_back(cluster.committed_log(route.source).end());
  return ends;
}

}  // namespace

// A copy may be another mirror's source, so it goes in rounds. Where they form a loop, no round
// would be the last, and one for each mirror has taken every record everywhere.
bool Copiers::are_done(Cluster& cluster) {
  if (are_retired_ || !cluster.crossing) return true;
  const std::vector<NodeId>& mirrors = cluster.nodes.blueprint().crossing_setup->mirrors;
  if (rounds_ > 0 && !have_reached_ends(cluster)) return false;
  std::vector<Offset> ends = source_ends(cluster);
  if (rounds_ == 0 || (ends != ends_ && rounds_ <= mirrors.size())) {
    ends_ = std::move(ends);
    ++rounds_;
    return are_done(cluster);
  }
  for (const NodeId mirror : mirrors)
    cluster.nodes.tell<mirror::MirrorApp>(mirror,
                                          [](auto& app, Context& context) { app.retire(context); });
  are_retired_ = true;
  return true;
}

// It does not wait for what will never come: a task that has failed, a partition that the mirror
// has been told not to look for, or what lies behind a transaction that hangs.
bool Copiers::have_reached_ends(const Cluster& cluster) {
  audit::FinishedRoutes finished;
  for (std::size_t index = 0; index < ends_.size(); ++index) {
    const auto& [node, source, remote] = routes_in(cluster)[index];
    const auto* app = cluster.nodes.find<mirror::MirrorApp>(node);
    if (!cluster.has(source) ||
        (app == nullptr && cluster.nodes.last_exit(node) == ExitReason::client_error))
      continue;
    if (app == nullptr) return false;
    const mirror::CopyTask* task = app->task_of(source);
    if (task != nullptr
            ? task->has_failed()
            : app->has_passed_over(source) && app->setup().settings.every.refresh_topics >= forever)
      continue;
    const std::optional<Offset> done = task != nullptr ? task->done_below(source) : std::nullopt;
    // The source may have lost records since the round began, and a position beyond its end is yet
    // to be found out of range.
    const Offset end = cluster.committed_log(source).end();
    const Offset readable = readable_end(cluster, source, app->setup().consumer.reads_committed);
    if (!done || *done < std::min(ends_[index], readable) || *done > end) return false;
    if (readable == end) finished.emplace(node, source);
  }
  finished_ = std::move(finished);
  return true;
}

}  // namespace highwater::cluster
