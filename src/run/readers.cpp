#include "run/readers.hpp"

#include <algorithm>

#include "run/inspection.hpp"
#include "run/open_transactions.hpp"

namespace highwater::cluster {
namespace {

// A member that takes longer than max.poll.interval.ms over one poll loses its commit, and is given
// the same records again. That is its application's doing, and would never end.
constexpr int most_poll_timeouts_per_member = 2;

// Likewise a processor whose poll takes longer than transaction.timeout.ms.
constexpr int most_fencings = 5;

bool is_at_end(const Cluster& cluster, const apps::ConsumerApp& app, PartitionId id) {
  return app.consumer().position(id) >= readable_end(cluster, id, app.consumer().reads_committed());
}

// The consumers of a group, or of none, that an exception has not ended.
std::vector<NodeId> running_in(const Cluster& cluster, std::optional<GroupId> group) {
  std::vector<NodeId> nodes = cluster.layout().nodes_of(NodeKind::consumer);
  std::erase_if(nodes, [&](NodeId node) {
    return cluster.nodes.is_down(node) || cluster.nodes.group_of(node) != group;
  });
  return nodes;
}

// Unless something creates its output again, it never gets any further.
bool lacks_output(const Cluster& cluster, NodeId member) {
  const auto& setup =
      std::get<std::shared_ptr<const apps::ConsumerAppSetup>>(cluster.nodes.setup_of(member));
  return setup->output && cluster.observer().metadata().find(setup->output->topic) == nullptr;
}

using Owners = std::map<PartitionId, std::vector<const apps::ConsumerApp*>>;

// Of each partition that a member subscribes to. None unless all members are at rest.
std::optional<Owners> owners_in(const Cluster& cluster, GroupId group) {
  Owners owners;
  for (const NodeId node : running_in(cluster, group)) {
    const auto* member = cluster.nodes.find<apps::ConsumerApp>(node);
    if (!member->is_at_rest() || cluster.nodes.is_stopping(node)) return std::nullopt;
    for (const PartitionId id : partitions_of(cluster, node)) owners.try_emplace(id);
    for (const PartitionId id : member->consumer().assignment()) {
      if (cluster.has(id)) owners[id].push_back(member);
    }
  }
  return owners;
}

}  // namespace

void Readers::note(const Observation& observation) {
  const auto* event = std::get_if<GroupEvent>(&observation.fact);
  if (event != nullptr && event->kind == GroupEvent::Kind::poll_timeout)
    ++poll_timeouts_[event->group];
  const auto* ended = std::get_if<TransactionEnded>(&observation.fact);
  if (ended != nullptr &&
      (ended->error == Error::invalid_producer_epoch || ended->error == Error::producer_fenced))
    ++fencings_[observation.node];
}

bool Readers::are_done(const Cluster& cluster) const {
  for (const NodeId node : running_in(cluster, std::nullopt)) {
    const auto at_end = [&](PartitionId id) {
      return is_at_end(cluster, *cluster.nodes.find<apps::ConsumerApp>(node), id);
    };
    if (!std::ranges::all_of(partitions_of(cluster, node), at_end)) return false;
  }
  for (std::uint32_t group = 0; group < cluster.layout().names()->groups.size(); ++group) {
    if (!is_done(cluster, GroupId{group})) return false;
  }
  return true;
}

bool Readers::is_done(const Cluster& cluster, GroupId group) const {
  const auto timeouts = poll_timeouts_.find(group);
  if (timeouts != poll_timeouts_.end() &&
      timeouts->second >= most_poll_timeouts_per_member * std::ssize(running_in(cluster, group)))
    return true;
  if (std::ranges::any_of(fencings_, [&](const auto& each) {
        return each.second >= most_fencings && cluster.layout().node(each.first).group == group;
      }))
    return true;
  if (std::ranges::any_of(running_in(cluster, group),
                          [&](NodeId member) { return lacks_output(cluster, member); }))
    return true;
  const std::optional<Owners> owners = owners_in(cluster, group);
  return owners && std::ranges::all_of(*owners, [&](const auto& entry) {
           return entry.second.size() == 1 &&
                  is_at_end(cluster, *entry.second.front(), entry.first);
         });
}

void Readers::check_ownership(Cluster& cluster) {
  for (std::uint32_t index = 0; index < cluster.layout().names()->groups.size(); ++index) {
    const GroupId group{index};
    for (const auto& [id, members] : owners_in(cluster, group).value_or(Owners{})) {
      if (members.size() == 1) continue;
      cluster.sites[raw(cluster.layout().site_of(group))].audit.report(
          {.kind = FindingKind::ownership, .partition = id, .at = cluster.now(), .group = group});
    }
  }
}

}  // namespace highwater::cluster
