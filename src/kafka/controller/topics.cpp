#include "kafka/controller/topics.hpp"

#include <fmt/format.h>

#include "kafka/config/config_view.hpp"
#include "kafka/controller/broker_list.hpp"
#include "kafka/controller/partition_change.hpp"
#include "kafka/controller/placement.hpp"

namespace highwater::controller {
namespace {

constexpr std::int64_t most_partitions_per_request = 10'000;

Refusal too_many_partitions() {
  return {Error::policy_violation, "Excessively large number of partitions per request."};
}

std::optional<Refusal> check_new_name(const MetadataImage& image, const Names& names, TopicId id) {
  const std::string& name = names.of(id).name;
  if (image.find(id) != nullptr)
    return Refusal{Error::topic_already_exists, fmt::format("Topic '{}' already exists.", name)};
  if (name == "__cluster_metadata")
    return Refusal{Error::invalid_request,
                   fmt::format("Creation of internal topic {} is prohibited.", name)};
  if (auto why = why_invalid_topic(name)) return Refusal{Error::invalid_topic_exception, *why};
  const std::string unified = unified_topic_name(name);
  for (const auto& other : image.topics) {
    if (!other || unified_topic_name(other->name) != unified) continue;
    return Refusal{Error::invalid_topic_exception,
                   fmt::format("Topic '{}' collides with existing topic: {}", name, other->name)};
  }
  return std::nullopt;
}

BrokerList active_among(const MetadataImage& image, const BrokerList& replicas) {
  return members_where(replicas, [&](BrokerId replica) { return image.is_active(replica); });
}

// Partitions to be added to a topic.
struct Growth {
  std::size_t first = 0;
  std::int32_t count = 0;
  std::int32_t replication_factor = 0;
  Assignment assignment;  // empty: for the placer to make
  std::optional<BrokerId> first_leader;
};

std::optional<Refusal> check_manual(const ClusterView& cluster, const Growth& growth) {
  const MetadataImage& image = cluster.image;
  std::size_t index = growth.first;
  for (const BrokerList& replicas : growth.assignment) {
    if (auto refusal = check_manual_replicas(image, replicas)) return refusal;
    if (std::ssize(replicas) != growth.replication_factor) {
      return Refusal{Error::invalid_replica_assignment,
                     fmt::format("The manual partition assignment includes a partition with {} "
                                 "replica(s), but this is not consistent with previous partitions, "
                                 "which have {} replica(s).",
                                 replicas.size(), growth.replication_factor)};
    }
    if (active_among(image, replicas).empty() && !cluster.rules.uses_zookeeper()) {
      return Refusal{Error::invalid_replica_assignment,
                     fmt::format("All brokers specified in the manual partition assignment for "
                                 "partition {} are fenced or in controlled shutdown.",
                                 index)};
    }
    ++index;
  }
  return std::nullopt;
}

std::optional<Refusal> place(const ClusterView& cluster, Growth& growth, sim::Random& random) {
  const MetadataImage& image = cluster.image;
  if (!growth.assignment.empty()) return check_manual(cluster, growth);
  std::vector<BrokerRegistration> brokers;
  for (const auto& [id, registration] : image.brokers) brokers.push_back(registration);
  if (const auto why = why_not_placeable(brokers, growth.replication_factor, cluster.rules.mode)) {
    // Only KRaft's creation of a topic puts its own words before the placer's.
    const bool has_preface = growth.first == 0 && !cluster.rules.uses_zookeeper();
    return Refusal{Error::invalid_replication_factor,
                   has_preface ? fmt::format("Unable to replicate the partition {} time(s): {}",
                                             growth.replication_factor, *why)
                               : *why};
  }
  growth.assignment = place_replicas(
      brokers, {growth.count, growth.replication_factor, growth.first, growth.first_leader},
      cluster.rules, random);
  return std::nullopt;
}

// A new partition's ISR is its active replicas, and the first of them leads. In ZooKeeper mode
// there may be none, and then the first to return does.
void add_partitions(const MetadataImage& image, const Names& names, TopicId id, Topic topic,
                    const Assignment& assignment, RecordList& records) {
  for (const BrokerList& replicas : assignment) {
    PartitionState state{.topic = id,
                         .index = static_cast<std::int32_t>(topic.partitions.size()),
                         .replicas = replicas,
                         .isr = active_among(image, replicas),
                         .uuid = topic.uuid};
    if (state.isr.empty()) {
      state.isr = replicas;
    } else {
      state.leader = state.isr.front();
    }
    for (const BrokerId replica : replicas) assign_default_directory(image, replica, state);
    topic.partitions.push_back(names.of(id).partitions.at(topic.partitions.size()));
    records.emplace_back(PartitionRecord{topic.partitions.back(),
                                         std::make_shared<const PartitionState>(std::move(state))});
  }
  records.emplace_back(TopicRecord{id, std::make_shared<const Topic>(std::move(topic))});
}

Growth first_growth(const Names& names, const TopicSizes& defaults,
                    const CreateTopicsRequest::Topic& topic) {
  if (!topic.assignment.empty()) {
    return {0, static_cast<std::int32_t>(topic.assignment.size()),
            static_cast<std::int32_t>(topic.assignment.front().size()), topic.assignment};
  }
  // The names run short only if a quorum has forgotten a topic, and a client creates it anew.
  const auto named = static_cast<std::int32_t>(names.of(topic.topic).partitions.size());
  return {0, std::min(topic.partitions.value_or(defaults.partitions.value_or(1)), named),
          topic.replication_factor.value_or(defaults.replication_factor.value_or(1))};
}

std::optional<Refusal> check_growth(const Topic* topic, const CreatePartitionsRequest& request,
                                    Mode mode) {
  if (topic == nullptr) return Refusal{Error::unknown_topic_or_partition};
  const std::int64_t present = std::ssize(topic->partitions);
  const std::int64_t more = request.count - present;
  if (more <= 0 && mode == Mode::zookeeper) {
    return Refusal{
        Error::invalid_partitions,
        more == 0 ? fmt::format("Topic already has {} partitions.", present)
                  : fmt::format(
                        "Topic currently has {} partitions, which is higher than the requested {}.",
                        present, request.count)};
  }
  if (more == 0)
    return Refusal{Error::invalid_partitions,
                   fmt::format("Topic already has {} partition(s).", present)};
  if (more < 0) {
    return Refusal{
        Error::invalid_partitions,
        fmt::format("The topic {} currently has {} partition(s); {} would not be an increase.",
                    topic->name, present, request.count)};
  }
  if (more > most_partitions_per_request) return too_many_partitions();
  if (request.assignment.empty() || std::ssize(request.assignment) == more) return std::nullopt;
  return Refusal{Error::invalid_replica_assignment,
                 fmt::format("Attempted to add {} additional partition(s), but only {} "
                             "assignment(s) were specified.",
                             more, request.assignment.size())};
}

}  // namespace

std::optional<Refusal> check_manual_replicas(const MetadataImage& image,
                                             const BrokerList& replicas) {
  const std::string prefix = "The manual partition assignment includes ";
  for (const BrokerId broker : replicas) {
    if (image.find(broker) == nullptr) {
      return Refusal{
          Error::invalid_replica_assignment,
          fmt::format("{}broker {}, but no such broker is registered.", prefix, raw(broker))};
    }
    if (std::ranges::count(replicas, broker) > 1) {
      return Refusal{Error::invalid_replica_assignment,
                     fmt::format("{}the broker {} more than once.", prefix, raw(broker))};
    }
  }
  return std::nullopt;
}

Decision<CreateTopicsResponse> create_topics(const ClusterView& cluster, const Names& names,
                                             const TopicSizes& defaults,
                                             const CreateTopicsRequest& request,
                                             sim::Random& random, TopicUuid uuid) {
  const MetadataImage& image = cluster.image;
  std::int64_t total = 0;
  for (const auto& topic : request.topics) total += first_growth(names, defaults, topic).count;
  if (total > most_partitions_per_request)
    return {.response = {.first_refusal = too_many_partitions()}};

  Decision<CreateTopicsResponse> decision;
  for (const auto& topic : request.topics) {
    Growth growth = first_growth(names, defaults, topic);
    std::optional<Refusal> refusal = check_new_name(image, names, topic.topic);
    if (!refusal) refusal = place(cluster, growth, random);
    if (refusal) {
      decision.response.refuse(std::move(*refusal));
      continue;
    }
    add_partitions(image, names, topic.topic,
                   {names.of(topic.topic).name,
                    topic_config(names.of(topic.topic).name, topic.config),
                    {},
                    uuid},
                   growth.assignment, decision.records);
  }
  if (request.validates_only) decision.records.clear();
  return decision;
}

Decision<DeleteTopicsResponse> delete_topic(const MetadataImage& image, bool is_enabled,
                                            TopicId topic) {
  Decision<DeleteTopicsResponse> decision;
  if (!is_enabled) {
    decision.response.refuse({Error::topic_deletion_disabled, "Topic deletion is disabled."});
  } else if (image.find(topic) == nullptr) {
    decision.response.refuse({Error::unknown_topic_or_partition});
  } else {
    decision.records.emplace_back(RemoveTopicRecord{topic, image.topics[raw(topic)]});
  }
  return decision;
}

Decision<CreatePartitionsResponse> create_partitions(const ClusterView& cluster, const Names& names,
                                                     const CreatePartitionsRequest& request,
                                                     sim::Random& random) {
  const MetadataImage& image = cluster.image;
  const Topic* topic = image.find(request.topic);
  if (auto refusal = check_growth(topic, request, cluster.rules.mode))
    return {.response = {.first_refusal = refusal}};
  Growth growth{topic->partitions.size(),
                request.count - static_cast<std::int32_t>(topic->partitions.size()),
                static_cast<std::int32_t>(image.find(topic->partitions.front())->replicas.size()),
                request.assignment, image.find(topic->partitions.front())->replicas.front()};
  if (auto refusal = place(cluster, growth, random))
    return {.response = {.first_refusal = refusal}};
  if (request.validates_only) return {};
  RecordList records;
  add_partitions(image, names, request.topic, *topic, growth.assignment, records);
  return {std::move(records)};
}

}  // namespace highwater::controller
