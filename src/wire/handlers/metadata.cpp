// What a broker says of the cluster, from its own copy of the metadata.
#include "wire/errors.hpp"
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

bool is_alive(const MetadataImage& image, BrokerId broker) {
  return image.find(broker) != nullptr && !image.find(broker)->fenced;
}

// Any broker forwards to the controller, but a client can reach only one that is listed.
BrokerId forwarder(const MetadataImage& image, BrokerId asked) {
  if (is_alive(image, asked)) return asked;
  for (const auto& [id, registration] : image.brokers) {
    if (!registration.fenced) return id;
  }
  return BrokerId{-1};
}

// As version 0 has it.
void hide_offline_replicas(Metadata::Partition& partition) {
  const auto is_offline = [&](BrokerId each) { return contains(partition.offline, each); };
  std::erase_if(partition.isr, is_offline);
  if (std::erase_if(partition.replicas, is_offline) > 0 && partition.error == Error::none)
    partition.error = replica_not_available;
}

// KRaftMetadataCache.getPartitionMetadata
Metadata::Partition describe_partition(const MetadataImage& image, const PartitionState& state) {
  Metadata::Partition partition{.index = state.index,
                                .leader_epoch = state.leader_epoch,
                                .replicas = {state.replicas.begin(), state.replicas.end()},
                                .isr = {state.isr.begin(), state.isr.end()}};
  std::ranges::copy_if(state.replicas, std::back_inserter(partition.offline),
                       [&](BrokerId each) { return !is_alive(image, each); });
  if (state.leader && is_alive(image, *state.leader)) {
    partition.leader = *state.leader;
  } else {
    partition.error = Error::leader_not_available;
  }
  return partition;
}

Metadata::Entry describe_topic(const Roster& roster, const MetadataImage& image,
                               const TopicRef& wanted) {
  const std::optional<TopicId> id = roster.find(wanted);
  const Topic* topic = id ? image.find(*id) : nullptr;
  const bool is_by_id = wanted.id != Uuid{};
  if (topic == nullptr || topic->partitions.empty() ||
      (is_by_id && topic->uuid != Roster::uuid_in(wanted))) {
    if (is_by_id) return {unknown(wanted), std::nullopt, wanted.id};
    return {why_invalid_topic(wanted.name) ? Error::invalid_topic_exception : unknown(wanted),
            wanted.name};
  }
  Metadata::Entry entry{.name = topic->name,
                        .id = roster.id_of(*id, topic->uuid),
                        .is_internal = is_internal_topic(topic->name)};
  for (const PartitionId partition : topic->partitions) {
    if (const PartitionState* state = image.find(partition))
      entry.partitions.push_back(describe_partition(image, *state));
  }
  return entry;
}

// Each comes once, however often it is asked for.
std::vector<TopicRef> topics_asked(const Metadata::Request& request, const MetadataImage& image) {
  std::vector<TopicRef> topics;
  if (!request.topics) {
    for (const auto& topic : image.topics) {
      if (topic && !topic->partitions.empty()) topics.push_back({topic->name});
    }
    return topics;
  }
  std::set<TopicRef> seen;
  for (const auto& [id, name] : *request.topics) {
    const TopicRef topic = name && !name->empty() ? TopicRef{*name} : TopicRef{.id = id};
    if (seen.insert(topic).second) topics.push_back(topic);
  }
  return topics;
}

void answer_metadata(Served<Metadata>& exchange, const MetadataImage& image) {
  const ServedCluster& cluster = exchange.cluster;
  Metadata::Response& response = exchange.response;
  response.cluster = cluster_id;
  response.controller = forwarder(image, exchange.session.broker);
  for (const auto& [id, registration] : image.brokers) {
    const Endpoint at = cluster.endpoint_of(id);
    if (!registration.fenced) response.brokers.push_back({id, at.host, at.port, at.rack});
  }
  // AutoTopicCreationManager: such a broker has made the topic by the time that it answers.
  const bool creates_itself = cluster.setting().cluster.uses_zookeeper() &&
                              exchange.request.allow_auto_create &&
                              cluster.settings_at(exchange.session.broker).auto_create_topics;
  for (const TopicRef& topic : topics_asked(exchange.request, image)) {
    auto& entry = response.topics.emplace_back(describe_topic(cluster.roster, image, topic));
    if (creates_itself && entry.error == Error::unknown_topic_or_partition)
      entry.error = Error::leader_not_available;
    if (!exchange.since(1)) std::ranges::for_each(entry.partitions, hide_offline_replicas);
  }
}

void find_coordinator(Served<FindCoordinator>& exchange, FindCoordinator::Coordinator& found) {
  Roster& roster = exchange.cluster.roster;
  const std::int8_t type = exchange.request.key_type;
  if (type != 0 && type != 1) {
    refuse(found, Error::invalid_request,
           "Highwater has coordinators only for groups and transactions.");
    return;
  }
  const auto request = type == 0 ? FindCoordinatorRequest{roster.group(found.key)}
                                 : FindCoordinatorRequest{roster.transactional_id(found.key)};
  exchange.ask(request, [&](const FindCoordinatorResponse& reply) {
    found.error = reply.error;
    if (reply.error != Error::none) return;
    const Endpoint at = exchange.cluster.endpoint_of(reply.coordinator);
    found = {found.key, at.id, at.host, at.port};
  });
}

}  // namespace

void serve(Served<Metadata>& exchange) {
  auto& wanted = exchange.request.topics;
  if (!exchange.since(1) && wanted && wanted->empty()) wanted.reset();
  MetadataRequest request{.allow_auto_create = exchange.request.allow_auto_create, .in_full = true};
  std::set<Text> seen;
  for (const auto& [id, name] : wanted.value_or(std::vector<Metadata::Wanted>{})) {
    if (request.allow_auto_create && name && !why_invalid_topic(*name) && seen.insert(*name).second)
      request.topics.push_back(
          exchange.cluster.roster.topic(*name, exchange.cluster.default_partitions()));
  }
  exchange.ask(std::move(request),
               [&](const MetadataResponse& reply) { answer_metadata(exchange, *reply.image); });
}

void serve(Served<DescribeCluster>& exchange) {
  DescribeCluster::Response& response = exchange.response;
  if (exchange.request.endpoint_type != response.endpoint_type) {
    refuse(response, Error::mismatched_endpoint_type, "Highwater serves only brokers.");
    return;
  }
  response.cluster = cluster_id;
  exchange.ask(MetadataRequest{.in_full = true}, [&](const MetadataResponse& reply) {
    response.controller = forwarder(*reply.image, exchange.session.broker);
    for (const auto& [id, registration] : reply.image->brokers) {
      const Endpoint at = exchange.cluster.endpoint_of(id);
      if (!registration.fenced || exchange.request.with_fenced)
        response.brokers.push_back({id, at.host, at.port, at.rack, registration.fenced});
    }
  });
}

void serve(Served<FindCoordinator>& exchange) {
  FindCoordinator::Response& response = exchange.response;
  if (!exchange.since(4)) exchange.request.keys = {exchange.request.key};
  for (const Text& key : exchange.request.keys) response.coordinators.push_back({key});
  for (FindCoordinator::Coordinator& found : response.coordinators)
    find_coordinator(exchange, found);
  if (exchange.since(4)) return;
  exchange.on_last_reply = [&] {
    const FindCoordinator::Coordinator only = response.coordinators.front();
    response = {.error = only.error,
                .message = only.message,
                .id = only.id,
                .host = only.host,
                .port = only.port};
  };
}

}  // namespace highwater::wire
