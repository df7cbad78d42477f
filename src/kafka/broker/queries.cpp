#include "kafka/broker/queries.hpp"

namespace highwater::broker {
namespace {

MetadataResponse::Partition describe_partition(PartitionId id, const MetadataImage& metadata) {
  if (metadata.find(id) == nullptr) return {id};
  const PartitionState& state = *metadata.find(id);
  const BrokerRegistration* leader = state.leader ? metadata.find(*state.leader) : nullptr;
  const bool is_alive = leader != nullptr && !leader->fenced;
  return {id, is_alive ? state.leader : std::nullopt, state.leader_epoch};
}

Error check_hosted_leader(const ReplicaManager& replicas, PartitionId id,
                          std::optional<LeaderEpoch> epoch) {
  const Partition* partition = replicas.find(id);
  const bool has_role = partition != nullptr && partition->leader_epoch;
  return has_role ? partition->check_leader(epoch) : error_without_role(replicas, id, epoch);
}

ListOffsetsResponse::Partition latest_for_client(Context& context, const Partition& partition,
                                                 const ReplicaManager& replicas) {
  const std::optional<Offset> offset = replicas.algorithms().latest_offset(partition);
  if (!offset) return {partition.id, Error::offset_not_available};
  context.observe(LatestOffsetAnswered{partition.id, *partition.leader_epoch, *offset});
  return {partition.id, Error::none, *offset, partition.leader_epoch};
}

}  // namespace

std::optional<LeaderHint> leader_hint(const ReplicaManager& replicas, PartitionId id, Error error) {
  if (error != Error::not_leader_or_follower && error != Error::fenced_leader_epoch) return {};
  const PartitionState* state = replicas.metadata().find(id);
  if (state == nullptr || !state->leader || !replicas.setup().rules.leader_hints) return {};
  return LeaderHint{*state->leader, state->leader_epoch,
                    replicas.metadata().host_of(*state->leader), state->uuid};
}

// A log on disk is no Partition. The first LeaderAndIsr, which follows the first UpdateMetadata,
// makes one in epoch -1, and may leave it so if there is no leader to follow.
Error error_without_role(const ReplicaManager& replicas, PartitionId id,
                         std::optional<LeaderEpoch> current_leader_epoch) {
  const BrokerSetup& setup = replicas.setup();
  const PartitionState* state = replicas.metadata().find(id);
  const bool awaits_role = setup.rules.uses_zookeeper() && state != nullptr &&
                           replicas.find(id) != nullptr && contains(state->replicas, setup.id);
  if (awaits_role && current_leader_epoch && setup.rules.fences_fetches)
    return Error::unknown_leader_epoch;
  return replicas.not_hosted(id);
}

bool has_partitions(const MetadataImage& metadata, TopicId topic) {
  return metadata.find(topic) != nullptr && !metadata.find(topic)->partitions.empty();
}

MetadataResponse answer_metadata(const MetadataRequest& request, const MetadataImage& metadata) {
  MetadataResponse response;
  if (request.in_full) response.image = std::make_shared<const MetadataImage>(metadata);
  response.brokers.reserve(metadata.brokers.size());
  response.topics.reserve(request.topics.size());
  for (const auto& [id, registration] : metadata.brokers) {
    if (registration.fenced) continue;
    response.brokers.push_back(id);
    if (registration.host != HostName{}) response.hosts.emplace(id, registration.host);
  }
  for (const TopicId id : request.topics) {
    auto& entry = response.topics.emplace_back(MetadataResponse::TopicEntry{id});
    const Topic* topic = metadata.find(id);
    if (!has_partitions(metadata, id)) {
      entry.error = Error::unknown_topic_or_partition;
      continue;
    }
    entry.uuid = topic->uuid;
    if (request.with_configs) entry.config = topic->config.entries;
    entry.partitions.reserve(topic->partitions.size());
    for (const PartitionId partition : topic->partitions) {
      entry.partitions.push_back(describe_partition(partition, metadata));
    }
  }
  return response;
}

FindCoordinatorResponse answer_find_coordinator(std::optional<PartitionId> offsets,
                                                const MetadataImage& metadata) {
  const auto leader = offsets ? describe_partition(*offsets, metadata).leader : std::nullopt;
  if (!leader) return {Error::coordinator_not_available};
  return {Error::none, *leader, metadata.host_of(*leader)};
}

ListOffsetsResponse answer_list_offsets(Context& context, const ListOffsetsRequest& request,
                                        const ReplicaManager& replicas) {
  ListOffsetsResponse response;
  for (const auto& [id, epoch, which] : request.partitions) {
    auto& answer = response.partitions.emplace_back(
        ListOffsetsResponse::Partition{id, check_hosted_leader(replicas, id, epoch)});
    if (answer.error != Error::none) continue;
    const Partition& partition = *replicas.find(id);
    if (which == ListOffsetsRequest::Which::earliest) {
      answer.offset = partition.log.start_offset();
      answer.leader_epoch = partition.log.stored().epochs.earliest();
    } else if (which == ListOffsetsRequest::Which::last_stable) {
      answer = {id, Error::offset_not_available};
      if (replicas.algorithms().latest_offset(partition))
        answer = {id, Error::none, partition.log.last_stable_offset(), partition.leader_epoch};
    } else if (request.from_replica) {
      answer.offset = partition.log.end_offset();
      answer.leader_epoch = partition.leader_epoch;
    } else {
      answer = latest_for_client(context, partition, replicas);
    }
  }
  return response;
}

OffsetsForLeaderEpochResponse answer_offsets_for_leader_epoch(
    const OffsetsForLeaderEpochRequest& request, const ReplicaManager& replicas) {
  OffsetsForLeaderEpochResponse response;
  for (const auto& [id, current_epoch, epoch] : request.partitions) {
    const Error error = check_hosted_leader(replicas, id, current_epoch);
    response.partitions.push_back(
        {id, error,
         error == Error::none ? replicas.algorithms().end_of_epoch(replicas.find(id)->log, epoch)
                              : std::nullopt});
  }
  return response;
}

// RackAwareReplicaSelector: the in-sync follower in that rack that is furthest on, if the leader is
// elsewhere and the follower has got to `offset`.
std::optional<BrokerId> preferred_read_replica(const replication::Leader& leader, RackId rack,
                                               Offset offset, const MetadataImage& metadata) {
  const auto is_in_rack = [&](BrokerId broker) {
    const BrokerRegistration* registration = metadata.find(broker);
    return registration != nullptr && !registration->fenced && registration->rack == rack;
  };
  if (is_in_rack(leader.self())) return std::nullopt;
  const replication::FollowerProgress* best = nullptr;
  for (const auto& each : leader.followers()) {
    if (!leader.in_isr(each.broker) || each.log_end < offset || each.log_start > offset ||
        !is_in_rack(each.broker))
      continue;
    if (best == nullptr || each.log_end > best->log_end) best = &each;
  }
  return best != nullptr ? std::optional{best->broker} : std::nullopt;
}

}  // namespace highwater::broker
