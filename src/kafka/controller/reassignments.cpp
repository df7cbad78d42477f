#include "kafka/controller/reassignments.hpp"

#include <fmt/format.h>
#include <set>

#include "kafka/controller/broker_list.hpp"
#include "kafka/controller/partition_change.hpp"
#include "kafka/controller/topics.hpp"

namespace highwater::controller {
namespace {

BrokerList ascending(BrokerList brokers) {
  std::ranges::sort(brokers);
  return brokers;
}

// changePartitionReassignment. If one is under way, the new one takes its replicas for the old
// ones. Kafka keeps each old list where it has no new one, and so can wait for a replica that it is
// removing, or remove one that is wanted.
PartitionChange reassignment(const Rules& rules, const PartitionState& partition,
                             const BrokerList& target) {
  ReplicaLists lists{target, ascending(without(target, partition.replicas)),
                     ascending(without(partition.replicas, target))};
  lists.replicas.insert(lists.replicas.end(), lists.removing.begin(), lists.removing.end());
  if (rules.has(Fix::reassignment_back_never_ends)) {
    lists.adding = ascending(without(target, without(partition.replicas, partition.adding)));
  } else {
    if (lists.adding.empty()) lists.adding = partition.adding;
    if (lists.removing.empty()) lists.removing = partition.removing;
  }
  return {.trigger = ChangeReason::Trigger::reassignment, .lists = lists};
}

// cancelPartitionReassignment and PartitionReassignmentRevert
std::variant<PartitionChange, Refusal> cancellation(const ClusterView& cluster,
                                                    const PartitionState& partition) {
  if (!partition.is_reassigning()) return nothing_to_cancel();
  const BrokerList replicas = without(partition.replicas, partition.adding);
  BrokerList isr = without(partition.isr, partition.adding);
  const bool unclean = cluster.allows_unclean_election(partition.topic);
  // Kafka is content with one replica in sync, whatever min ISR is.
  const bool is_unsafe = isr.empty() || (cluster.rules.has(Fix::cancellation_leaves_one_copy) &&
                                         cluster.drops_needed_copy(partition, replicas));
  if (replicas.empty() || (is_unsafe && !unclean)) {
    return Refusal{Error::invalid_replica_assignment,
                   fmt::format("Unable to revert partition assignment for {}:{} because it would "
                               "require an unclean leader election.",
                               cluster.image.find(partition.topic)->name, partition.index)};
  }
  const bool by_decree = isr.empty();
  if (by_decree) isr.push_back(replicas.front());
  return PartitionChange{.trigger = by_decree ? ChangeReason::Trigger::unclean_cancellation
                                              : ChangeReason::Trigger::reassignment_cancelled,
                         .election = unclean ? Election::unclean : Election::online,
                         .isr = isr,
                         .lists = ReplicaLists{replicas}};
}

std::optional<Refusal> alter_reassignment(
    const ClusterView& cluster, const Names& names,
    const AlterPartitionReassignmentsRequest::Partition& wanted, RecordList& records) {
  const auto found = find_partition(cluster.image, names, wanted.partition);
  if (const auto* refusal = std::get_if<Refusal>(&found)) return *refusal;
  const PartitionId id = std::get<PartitionId>(found);
  const PartitionState& partition = *cluster.image.find(id);
  if (wanted.replicas) {
    if (auto refusal = check_manual_replicas(cluster.image, *wanted.replicas)) return refusal;
  }
  const std::variant<PartitionChange, Refusal> change =
      wanted.replicas ? reassignment(cluster.rules, partition, *wanted.replicas)
                      : cancellation(cluster, partition);
  if (const auto* refusal = std::get_if<Refusal>(&change)) return *refusal;
  if (auto record = change_partition(cluster, id, std::get<PartitionChange>(change)))
    records.emplace_back(std::move(*record));
  return std::nullopt;
}

}  // namespace

std::variant<PartitionId, Refusal> find_partition(const MetadataImage& image, const Names& names,
                                                  TopicPartition partition) {
  const auto [topic_id, index] = partition;
  const std::string& name = names.of(topic_id).name;
  const Topic* topic = image.find(topic_id);
  if (topic == nullptr || index >= std::ssize(topic->partitions)) {
    return Refusal{Error::unknown_topic_or_partition,
                   topic == nullptr ? fmt::format("Unable to find a topic named {}.", name)
                                    : fmt::format("Unable to find partition {}:{}.", name, index)};
  }
  return topic->partitions[static_cast<std::size_t>(index)];
}

Refusal nothing_to_cancel() {
  return {Error::no_reassignment_in_progress, "No partition reassignment is in progress."};
}

std::optional<Refusal> check_alive(const MetadataImage& image, const BrokerList& adding) {
  const auto is_alive = [&](BrokerId broker) { return image.is_active(broker); };
  if (std::ranges::all_of(adding, is_alive)) return std::nullopt;
  return Refusal{Error::invalid_replica_assignment,
                 "Replica assignment has brokers that are not alive."};
}

ReplicaLists reassigned(const ReplicaLists& lists, const BrokerList& target) {
  const BrokerList origin = without(lists.replicas, lists.adding);
  ReplicaLists after{target, without(target, origin), without(origin, target)};
  after.replicas.insert(after.replicas.end(), after.removing.begin(), after.removing.end());
  return after;
}

Decision<AlterPartitionReassignmentsResponse> alter_reassignments(
    const ClusterView& cluster, const Names& names,
    const AlterPartitionReassignmentsRequest& request) {
  Decision<AlterPartitionReassignmentsResponse> decision;
  for (const auto& wanted : request.partitions) {
    if (auto refusal = alter_reassignment(cluster, names, wanted, decision.records))
      decision.response.refuse(std::move(*refusal));
  }
  return decision;
}

ListPartitionReassignmentsResponse list_reassignments(
    const MetadataImage& image, const ListPartitionReassignmentsRequest& request) {
  const std::set<TopicPartition> also(request.also.begin(), request.also.end());
  ListPartitionReassignmentsResponse response;
  image.for_each_partition([&](PartitionId, const PartitionState& state) {
    const TopicPartition name{state.topic, state.index};
    if (!state.is_reassigning() && !also.contains(name)) return;
    response.partitions.push_back({name, without(state.replicas, state.adding), state.adding});
  });
  return response;
}

}  // namespace highwater::controller
