// A broker's metadata, page by page. Unlike Metadata it has the eligible leader replicas.
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

constexpr std::int32_t longest_page = 2000;  // max.request.partition.size.limit

DescribeTopicPartitions::Partition with_eligible(const MetadataImage& image, PartitionId id) {
  const PartitionState& state = *image.find(id);
  const auto is_unfenced = [&](BrokerId broker) {
    return image.find(broker) != nullptr && !image.find(broker)->fenced;
  };
  DescribeTopicPartitions::Partition partition{.index = state.index,
                                               .leader_epoch = state.leader_epoch,
                                               .replicas = listed(state.replicas),
                                               .isr = listed(state.isr),
                                               .elr = listed(state.elr),
                                               .last_known_elr = listed(state.last_known_elr)};
  if (state.leader && is_unfenced(*state.leader)) partition.leader = *state.leader;
  for (const BrokerId replica : state.replicas) {
    if (!is_unfenced(replica) || image.find(replica)->has_offline(id) ||
        !image.find(replica)->directories.can_hold(state.directory_of(replica)))
      partition.offline.push_back(replica);
  }
  return partition;
}

// From the cursor's topic on.
std::set<Text> names_on_pages(const DescribeTopicPartitions::Request& asked,
                              const MetadataImage& image) {
  std::set<Text> names;
  for (const auto& [name] : asked.topics) names.insert(name);
  for (const auto& topic : image.topics) {
    if (topic && asked.topics.empty()) names.insert(topic->name);
  }
  if (asked.cursor) names.erase(names.begin(), names.lower_bound(asked.cursor->topic));
  return names;
}

// KRaftMetadataCache.describeTopicResponse
void fill_page(Served<DescribeTopicPartitions>& exchange, const MetadataImage& image) {
  const DescribeTopicPartitions::Request& asked = exchange.request;
  DescribeTopicPartitions::Response& response = exchange.response;
  const Roster& roster = exchange.cluster.roster;
  std::int32_t room = std::clamp(asked.most_partitions, 1, longest_page);
  for (const Text& name : names_on_pages(asked, image)) {
    if (room == 0 && !response.next) response.next = {name};
    if (response.next) return;
    auto& entry = response.topics.emplace_back(
        DescribeTopicPartitions::Entry{.name = name, .is_internal = is_internal_topic(name)});
    const std::optional<TopicId> id = roster.find({name});
    const Topic* topic = id ? image.find(*id) : nullptr;
    if (topic == nullptr) {
      entry.error = why_invalid_topic(name) ? Error::invalid_topic_exception : unknown({name});
      continue;
    }
    entry.id = roster.id_of(*id, topic->uuid);
    std::int32_t index = asked.cursor && asked.cursor->topic == name ? asked.cursor->index : 0;
    for (; index < std::ssize(topic->partitions) && room > 0; ++index, --room) {
      const PartitionId partition = topic->partitions[static_cast<std::size_t>(index)];
      if (image.find(partition) != nullptr)
        entry.partitions.push_back(with_eligible(image, partition));
    }
    if (index < std::ssize(topic->partitions)) response.next = {name, index};
  }
}

bool has_sound_cursor(const DescribeTopicPartitions::Request& asked) {
  if (!asked.cursor) return true;
  return asked.cursor->index >= 0 &&
         (asked.topics.empty() || std::ranges::count(asked.topics, asked.cursor->topic,
                                                     &DescribeTopicPartitions::Wanted::name) > 0);
}

}  // namespace

void serve(Served<DescribeTopicPartitions>& exchange) {
  if (!has_sound_cursor(exchange.request)) {
    for (const auto& [name] : exchange.request.topics)
      exchange.response.topics.push_back({Error::invalid_request, name});
    return;
  }
  exchange.ask(MetadataRequest{.in_full = true},
               [&](const MetadataResponse& reply) { fill_page(exchange, *reply.image); });
}

}  // namespace highwater::wire
