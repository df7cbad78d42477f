// Requests that a broker answers at once from what it has in memory.
#pragma once

#include "kafka/broker/vocabulary.hpp"

namespace highwater::broker {

// For a client that has come to the wrong broker (KIP-951).
[[nodiscard]] std::optional<LeaderHint> leader_hint(const ReplicaManager& replicas, PartitionId id,
                                                    Error error);

// For a partition in which this process has had no role, whether or not it has found a log of it.
[[nodiscard]] Error error_without_role(const ReplicaManager& replicas, PartitionId id,
                                       std::optional<LeaderEpoch> current_leader_epoch);

// The follower that a consumer in that rack is to read from instead, if any (KIP-392).
[[nodiscard]] std::optional<BrokerId> preferred_read_replica(const replication::Leader& leader,
                                                             RackId rack, Offset offset,
                                                             const MetadataImage& metadata);

// In ZooKeeper mode a broker can know a topic by its config alone.
[[nodiscard]] bool has_partitions(const MetadataImage& metadata, TopicId topic);

[[nodiscard]] MetadataResponse answer_metadata(const MetadataRequest& request,
                                               const MetadataImage& metadata);

// `offsets` is the group's partition of __consumer_offsets, if there is such a topic.
[[nodiscard]] FindCoordinatorResponse answer_find_coordinator(std::optional<PartitionId> offsets,
                                                              const MetadataImage& metadata);
ListOffsetsResponse answer_list_offsets(Context& context, const ListOffsetsRequest& request,
                                        const ReplicaManager& replicas);

[[nodiscard]] OffsetsForLeaderEpochResponse answer_offsets_for_leader_epoch(
    const OffsetsForLeaderEpochRequest& request, const ReplicaManager& replicas);

}  // namespace highwater::broker
