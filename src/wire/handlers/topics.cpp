// Creating, growing and deleting topics.
#include "scenario/config_edits.hpp"
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

// The controller's own limit. No ids are handed out for more.
constexpr std::int32_t most_new_partitions = 10'000;

Refusal too_large() {
  return {Error::policy_violation, "Excessively large number of partitions per request."};
}

std::optional<Refusal> check_topic_name(const Text& name) {
  if (auto why = why_invalid_topic(name)) return Refusal{Error::invalid_topic_exception, *why};
  if (is_internal_topic(name))
    return Refusal{Error::invalid_request,
                   "Highwater does not simulate creating, growing or deleting " + name + "."};
  return std::nullopt;
}

// ReplicationControlManager.createTopic
std::optional<Refusal> check_shape(const CreateTopics::Wanted& wanted) {
  if (!wanted.assignment.empty() && (wanted.partitions != -1 || wanted.replication_factor != -1))
    return Refusal{
        Error::invalid_request,
        "A manual partition assignment takes -1 for the partitions and the replication factor."};
  if (wanted.replication_factor == 0 || wanted.replication_factor < -1)
    return Refusal{Error::invalid_replication_factor,
                   "Replication factor must be larger than 0, or -1 to use the default value."};
  if (wanted.partitions == 0 || wanted.partitions < -1)
    return Refusal{Error::invalid_partitions,
                   "Number of partitions was set to an invalid non-positive value."};
  if (std::max<std::int64_t>(wanted.partitions, std::ssize(wanted.assignment)) >
      most_new_partitions)
    return too_large();
  for (std::int32_t index = 0; const auto& [own, brokers] : wanted.assignment) {
    if (own != index++ || brokers.empty())
      return Refusal{Error::invalid_replica_assignment,
                     "Partitions must be numbered from 0 without a gap, and each needs a replica."};
  }
  return check_topic_name(wanted.name);
}

Assignment assignment_in(const auto& partitions) {
  Assignment assignment;
  for (const auto& each : partitions)
    assignment.emplace_back(each.brokers.begin(), each.brokers.end());
  return assignment;
}

// What a request that only validates would have made.
void describe_planned(const Exchange& exchange, const CreateTopicsRequest::Topic& topic,
                      CreateTopics::Outcome& outcome) {
  const TopicSizes defaults = exchange.cluster.settings_at(exchange.session.broker).default_sizes;
  const bool is_manual = !topic.assignment.empty();
  outcome.partitions = is_manual ? static_cast<std::int32_t>(topic.assignment.size())
                                 : topic.partitions.value_or(defaults.partitions.value_or(1));
  outcome.replication_factor = static_cast<std::int16_t>(
      is_manual ? std::ssize(topic.assignment.front())
                : topic.replication_factor.value_or(defaults.replication_factor.value_or(1)));
}

void describe_created(const Exchange& exchange, const CreateTopicsRequest::Topic& asked,
                      CreateTopics::Outcome& outcome) {
  const MetadataImage& image = exchange.cluster.metadata();
  if (const Topic* topic = image.find(asked.topic);
      topic != nullptr && !topic->partitions.empty()) {
    outcome.id = exchange.cluster.reference_to(asked.topic).id;
    outcome.partitions = static_cast<std::int32_t>(topic->partitions.size());
    outcome.replication_factor = static_cast<std::int16_t>(
        exchange.cluster.cluster().partition(topic->partitions.front()).replicas.size());
  } else {
    describe_planned(exchange, asked, outcome);
  }
  for (const auto& each : settings_of_topic(exchange, image, asked.config))
    outcome.config.push_back({each.key, each.value, false, each.source});
}

std::optional<Refusal> create_topic(Served<CreateTopics>& exchange, CreateTopics::Wanted& wanted,
                                    CreateTopics::Outcome& outcome) {
  std::ranges::sort(wanted.assignment, {}, &CreateTopics::Replicas::index);
  if (std::optional<Refusal> refusal = check_shape(wanted)) return refusal;
  CreateTopicsRequest::Topic topic{.assignment = assignment_in(wanted.assignment)};
  for (const auto& [key, value] : wanted.config) {
    if (!value)
      return Refusal{Error::invalid_config, "Null value not supported for topic configs: " + key};
    scenario::put_entries(topic.config, {{key, *value}});
  }
  if (auto refusal = admit_entries(exchange.cluster, Scope::topic, topic.config)) return refusal;
  if (wanted.partitions > 0) topic.partitions = wanted.partitions;
  if (wanted.replication_factor > 0) topic.replication_factor = wanted.replication_factor;
  const auto size = topic.assignment.empty()
                        ? topic.partitions.value_or(exchange.cluster.default_partitions())
                        : static_cast<std::int32_t>(topic.assignment.size());
  topic.topic = exchange.cluster.roster.topic(wanted.name, size);
  exchange.ask(CreateTopicsRequest{{topic}, exchange.request.validates_only},
               [&, topic](const CreateTopicsResponse& reply) {
                 take_refusal(outcome, reply);
                 if (outcome.error == Error::none) describe_created(exchange, topic, outcome);
               });
  return std::nullopt;
}

std::optional<Refusal> grow_topic(Served<CreatePartitions>& exchange,
                                  const CreatePartitions::Wanted& wanted,
                                  CreatePartitions::Outcome& outcome) {
  Roster& roster = exchange.cluster.roster;
  if (std::optional<Refusal> refusal = check_topic_name(wanted.name)) return refusal;
  const std::optional<TopicId> id = roster.find({wanted.name});
  if (!id)
    return Refusal{Error::unknown_topic_or_partition,
                   "This server does not host this topic-partition."};
  if (wanted.count - std::ssize(roster.names().of(*id).partitions) > most_new_partitions)
    return too_large();
  exchange.ask(
      CreatePartitionsRequest{roster.topic(wanted.name, wanted.count), std::max(wanted.count, 0),
                              assignment_in(wanted.assignment), exchange.request.validates_only},
      [&](const CreatePartitionsResponse& reply) { take_refusal(outcome, reply); });
  return std::nullopt;
}

TopicRef reference_in(const DeleteTopics::Wanted& wanted) {
  return {wanted.name.value_or(""), wanted.id};
}

TopicRef reference_in(const OneOf<CreateTopics::Wanted, CreatePartitions::Wanted> auto& wanted) {
  return {wanted.name};
}

// Each topic goes to the controller by itself, so that it has an outcome of its own.
void for_each_topic(auto& exchange, auto change) {
  std::map<TopicRef, int> mentions;
  for (const auto& wanted : exchange.request.topics) ++mentions[reference_in(wanted)];
  auto& outcomes = exchange.response.topics;
  outcomes.reserve(mentions.size());
  for (auto& wanted : exchange.request.topics) {
    const int count = std::exchange(mentions[reference_in(wanted)], 0);
    if (count == 0) continue;
    outcomes.push_back({wanted.name});
    if (count > 1) {
      refuse(outcomes.back(), Error::invalid_request, "The request has this topic twice.");
    } else if (const std::optional<Refusal> refusal = change(exchange, wanted, outcomes.back())) {
      refuse(outcomes.back(), refusal->error, refusal->message);
    }
  }
}

std::optional<Refusal> delete_topic(Served<DeleteTopics>& exchange,
                                    const DeleteTopics::Wanted& wanted,
                                    DeleteTopics::Outcome& outcome) {
  const TopicRef topic = reference_in(wanted);
  const std::optional<TopicId> id = exchange.cluster.roster.find(topic);
  outcome.id = wanted.id;
  if (wanted.name.has_value() == (wanted.id != Uuid{}))
    return Refusal{Error::invalid_request, "A topic goes by either its name or its id."};
  if (!id || (topic.id != Uuid{} && !exchange.cluster.is_current(topic)))
    return Refusal{unknown(topic), "This server does not host this topic."};
  outcome.name = exchange.cluster.roster.names().of(*id).name;
  if (std::optional<Refusal> refusal = check_topic_name(*outcome.name)) return refusal;
  exchange.ask(DeleteTopicsRequest{*id},
               [&](const DeleteTopicsResponse& reply) { take_refusal(outcome, reply); });
  return std::nullopt;
}

}  // namespace

void serve(Served<CreateTopics>& exchange) {
  for_each_topic(exchange, create_topic);
}

void serve(Served<CreatePartitions>& exchange) {
  for_each_topic(exchange, grow_topic);
}

void serve(Served<DeleteTopics>& exchange) {
  for (const Text& name : exchange.request.names) exchange.request.topics.push_back({name});
  for_each_topic(exchange, delete_topic);
}

}  // namespace highwater::wire
