// A broker's log directories, as they are when its answer arrives.
#include <fmt/format.h>
#include "run/inspection.hpp"
#include "wire/errors.hpp"
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

constexpr Error log_dir_not_found{57};

Text path_of(std::size_t directory) {
  return fmt::format("/highwater/dir-{}", directory);
}

const log::Log* log_on(const Exchange& exchange, PartitionId id) {
  const ServedCluster& cluster = exchange.cluster;
  return cluster.cluster().nodes.open_log(cluster.node_of(exchange.session.broker), id);
}

auto directories_of(const Exchange& exchange) {
  const ServedCluster& cluster = exchange.cluster;
  return inspect_node(cluster.cluster(), cluster.node_of(exchange.session.broker)).log_dirs;
}

void list_directories(Served<DescribeLogDirs>& exchange) {
  auto& directories = exchange.response.directories;
  for (const auto& [used, capacity, offline] : directories_of(exchange)) {
    DescribeLogDirs::Directory directory{.path = path_of(directories.size())};
    if (offline) {
      directory.error = Error::kafka_storage_error;
    } else if (capacity) {
      directory.capacity = *capacity;
      directory.room = std::max<Bytes>(*capacity - used, 0);
    }
    directories.push_back(std::move(directory));
  }
}

void list_replicas(Served<DescribeLogDirs>& exchange) {
  const Roster& roster = exchange.cluster.roster;
  const auto& topics = exchange.request.topics;
  const PartitionSet wanted = topics ? partitions_in(roster, *topics) : PartitionSet{};
  for (const PartitionId id : exchange.cluster.cluster().partitions()) {
    const log::Log* log = log_on(exchange, id);
    if (log == nullptr || (topics && !wanted.contains(id))) continue;
    const log::StoredLog& stored = log->stored();
    DescribeLogDirs::Directory& directory = exchange.response.directories.at(raw(stored.volume));
    if (directory.error != Error::none) continue;
    const auto [topic, index] = roster.names().places[raw(id)];
    add_to(directory.topics, {roster.names().of(topic).name}) = {
        index, stored.end_position() - stored.segments.front().position};
  }
}

// A replica stays in the directory that its broker has picked. Asking for that one does nothing,
// which is all that the file for a reassignment's rollback needs.
Error outcome_of_move(const Exchange& exchange, std::optional<PartitionId> id, const Text& path) {
  const auto directories = directories_of(exchange);
  std::size_t target = 0;
  while (target < directories.size() && path_of(target) != path) ++target;
  if (target == directories.size()) return log_dir_not_found;
  if (directories[target].offline) return Error::kafka_storage_error;
  if (!id || !exchange.cluster.cluster().has(*id)) return Error::unknown_topic_or_partition;
  const log::Log* log = log_on(exchange, *id);
  if (log == nullptr) return replica_not_available;  // on which the tool waits
  if (raw(log->stored().volume) == target) return Error::none;
  exchange.cluster.options.log("moving a replica to another log directory is not simulated");
  return Error::policy_violation;
}

}  // namespace

void serve(Served<DescribeLogDirs>& exchange) {
  exchange.on_last_reply = [&] {
    list_directories(exchange);
    list_replicas(exchange);
  };
}

void serve(Served<AlterReplicaLogDirs>& exchange) {
  exchange.on_last_reply = [&] {
    for (const auto& [path, topics] : exchange.request.directories) {
      for (const auto& [topic, indexes] : topics) {
        for (const std::int32_t index : indexes)
          add_to(exchange.response.topics, topic) = {
              index, outcome_of_move(exchange, exchange.cluster.roster.find(topic, index), path)};
      }
    }
  };
}

}  // namespace highwater::wire
