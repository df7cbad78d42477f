// A handler translates. It answers by itself only what no simulated request can say, such as a name
// that has never come up, or a batch that is corrupt.
#pragma once

#include "wire/exchange.hpp"
#include "wire/messages/admin.hpp"
#include "wire/messages/groups.hpp"
#include "wire/messages/log_dirs.hpp"
#include "wire/messages/quotas.hpp"
#include "wire/messages/records.hpp"
#include "wire/messages/session.hpp"
#include "wire/messages/transactions.hpp"

namespace highwater::wire {

void serve(Served<Produce>& exchange);
void serve(Served<Fetch>& exchange);
void serve(Served<ListOffsets>& exchange);
void serve(Served<Metadata>& exchange);
void serve(Served<OffsetCommit>& exchange);
void serve(Served<OffsetFetch>& exchange);
void serve(Served<FindCoordinator>& exchange);
void serve(Served<JoinGroup>& exchange);
void serve(Served<Heartbeat>& exchange);
void serve(Served<LeaveGroup>& exchange);
void serve(Served<SyncGroup>& exchange);
void serve(Served<DescribeGroups>& exchange);
void serve(Served<ListGroups>& exchange);
void serve(Served<SaslHandshake>& exchange);
void serve(Served<ApiVersions>& exchange);
void serve(Served<CreateTopics>& exchange);
void serve(Served<DeleteTopics>& exchange);
void serve(Served<DeleteRecords>& exchange);
void serve(Served<InitProducerId>& exchange);
void serve(Served<OffsetForLeaderEpoch>& exchange);
void serve(Served<AddPartitionsToTxn>& exchange);
void serve(Served<AddOffsetsToTxn>& exchange);
void serve(Served<EndTxn>& exchange);
void serve(Served<TxnOffsetCommit>& exchange);
void serve(Served<DescribeConfigs>& exchange);
void serve(Served<AlterConfigs>& exchange);
void serve(Served<AlterReplicaLogDirs>& exchange);
void serve(Served<DescribeLogDirs>& exchange);
void serve(Served<SaslAuthenticate>& exchange);
void serve(Served<CreatePartitions>& exchange);
void serve(Served<DeleteGroups>& exchange);
void serve(Served<ElectLeaders>& exchange);
void serve(Served<IncrementalAlterConfigs>& exchange);
void serve(Served<AlterPartitionReassignments>& exchange);
void serve(Served<ListPartitionReassignments>& exchange);
void serve(Served<OffsetDelete>& exchange);
void serve(Served<DescribeClientQuotas>& exchange);
void serve(Served<AlterClientQuotas>& exchange);
void serve(Served<DescribeCluster>& exchange);
void serve(Served<ConsumerGroupHeartbeat>& exchange);
void serve(Served<ConsumerGroupDescribe>& exchange);
void serve(Served<DescribeTopicPartitions>& exchange);

[[nodiscard]] inline Duration time_from(std::int32_t milliseconds) {
  return std::max(milliseconds, 0) * Duration{1ms};
}

[[nodiscard]] inline std::int32_t milliseconds_in(Duration time) {
  return static_cast<std::int32_t>(
      std::min<std::int64_t>(time / 1ms, std::numeric_limits<std::int32_t>::max()));
}

[[nodiscard]] inline std::optional<LeaderEpoch> if_known(LeaderEpoch epoch) {
  return epoch < LeaderEpoch{} ? std::nullopt : std::optional{epoch};
}

[[nodiscard]] inline Error unknown(const TopicRef& topic) {
  return topic.id == Uuid{} ? Error::unknown_topic_or_partition : Error::unknown_topic_id;
}

[[nodiscard]] std::int32_t index_in(const auto& partition) {
  if constexpr (std::is_integral_v<std::decay_t<decltype(partition)>>) {
    return partition;
  } else {
    return partition.index;
  }
}

// Gives the response an entry for each partition of the request. Calls `visit(id, topic, asked,
// outcome)` for those that have come up, and the others get an error. The entries stay in place.
void for_each_known(const Roster& roster, auto& asked, auto& outcomes, auto visit) {
  outcomes.reserve(asked.size());
  for (auto& [topic, partitions] : asked) {
    auto& own = outcomes.emplace_back();
    own.topic = topic;
    own.partitions.reserve(partitions.size());
    for (auto& partition : partitions) {
      auto& outcome = own.partitions.emplace_back();
      outcome.index = index_in(partition);
      if (const std::optional<PartitionId> id = roster.find(topic, outcome.index)) {
        visit(*id, own.topic, partition, outcome);
      } else {
        outcome.error = unknown(topic);
      }
    }
  }
}

// For each partition that has no error yet.
void spread_error(auto& topics, Error error) {
  for (auto& topic : topics) {
    for (auto& outcome : topic.partitions) {
      if (outcome.error == Error::none) outcome.error = error;
    }
  }
}

// KIP-951
void add_hint(const ServedCluster& cluster, const std::optional<LeaderHint>& hint, auto& outcome,
              auto& response) {
  if (!hint) return;
  outcome.leader = {hint->leader, hint->epoch};
  if (!response.endpoints) response.endpoints.emplace();
  if (std::ranges::count(*response.endpoints, hint->leader, &Endpoint::id) == 0)
    response.endpoints->push_back(cluster.endpoint_of(hint->leader));
}

// Of the operator's request that an outcome is for.
template <class Request>
void take_refusal(auto& outcome, const AdminResponse<Request>& reply) {
  outcome.error = reply.first_refusal ? reply.first_refusal->error : reply.error;
  if (reply.first_refusal && !reply.first_refusal->message.empty())
    outcome.message = reply.first_refusal->message;
}

void refuse(auto& outcome, Error error, std::string message) {
  outcome.error = error;
  outcome.message = std::move(message);
}

[[nodiscard]] bool refuses_unnamed_group(auto& exchange) {
  if (exchange.request.group.empty()) exchange.response.error = Error::invalid_group_id;
  return exchange.request.group.empty();
}

// As the controller has committed it. A partition keeps its id when its topic is deleted.
[[nodiscard]] inline bool exists(const ServedCluster& cluster, const TopicRef& topic,
                                 PartitionId id) {
  return cluster.is_current(topic) && cluster.cluster().has(id);
}

[[nodiscard]] inline std::vector<BrokerId> listed(const BrokerList& brokers) {
  return {brokers.begin(), brokers.end()};
}

// In members.cpp. Partitions that have never come up are left out.
[[nodiscard]] Credentials credentials_of(Exchange& exchange, const Text& group,
                                         const Text& member = "", const MaybeText& instance = {},
                                         Generation generation = no_generation);

[[nodiscard]] TopicList subscription_to(Roster& roster, const std::vector<Text>& names);
template <int by_id_since>
[[nodiscard]] PartitionSet partitions_in(const Roster& roster,
                                         const ByTopic<std::int32_t, by_id_since>& topics) {
  PartitionSet all;
  for (const auto& [topic, indexes] : topics) {
    for (const std::int32_t index : indexes) {
      if (const std::optional<PartitionId> id = roster.find(topic, index)) all.insert(*id);
    }
  }
  return all;
}
template <int by_id_since = never_by_id>
[[nodiscard]] ByTopic<std::int32_t, by_id_since> by_topic(const ServedCluster& cluster,
                                                          const PartitionSet& partitions) {
  std::set<TopicPartition> places;
  for (const PartitionId id : partitions) places.insert(cluster.roster.names().places[raw(id)]);
  ByTopic<std::int32_t, by_id_since> topics;
  for (const auto& [topic, index] : places) add_to(topics, cluster.reference_to(topic)) = index;
  return topics;
}
// A real member's own bytes, or those that a simulated one would have sent.
[[nodiscard]] Blob metadata_of(const ServedCluster& cluster, const Subscriber& member,
                               Assignor assignor);
[[nodiscard]] Blob assignment_of(const ServedCluster& cluster, const PartitionSet& partitions,
                                 Opaque as_written);

// In transactions.cpp. Each version of an API says what its client knows of KIP-890.
[[nodiscard]] Transactor transactor_of(Exchange& exchange, const Text& id,
                                       ProducerIdentity producer, int abortable_since,
                                       std::optional<int> version_2_since = {});

// In describe_configs.cpp
inline constexpr std::int8_t topic_resource = 2;
inline constexpr std::int8_t broker_resource = 4;
inline constexpr const char* other_resource = "Highwater has configs only for topics and brokers.";
[[nodiscard]] std::vector<DescribeConfigs::Setting> settings_of_topic(const Exchange& exchange,
                                                                      const MetadataImage& image,
                                                                      const Config& own);

// In alter_configs.cpp. Why they cannot be set; if they can, they get their usual spelling.
[[nodiscard]] std::optional<Refusal> admit_entries(const ServedCluster& cluster, Scope scope,
                                                   Config& entries);

}  // namespace highwater::wire
