#include "scenario/inventory.hpp"

#include <algorithm>
#include <set>

#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/limits.hpp"
#include "scenario/settings.hpp"

namespace highwater::scenario {
namespace {

std::int32_t capped(std::int64_t partitions) {
  return static_cast<std::int32_t>(std::min(partitions, limits::partitions.most + 1));
}

// Any server may be the one whose file decides.
std::int32_t largest_value(const Cluster& cluster, std::string_view key) {
  std::int64_t largest = server_number(cluster.config, key);
  for (const auto* servers : {&cluster.brokers, &cluster.controllers}) {
    for (const Server& server : *servers) {
      if (value_in(server.config, key))
        largest = std::max(largest, server_number(server.config, key));
    }
  }
  return capped(largest);
}

// Kafka creates it when a group first asks for its coordinator, which is taken to be long ago.
std::optional<Topic> established_offsets_topic(const Scenario& scenario) {
  const Config& config = scenario.cluster.config;
  const std::int64_t brokers = std::ssize(scenario.cluster.brokers);
  std::int64_t factor = server_number(config, keys::offsets_topic_replication_factor);
  if (!rules_of(scenario).offsets_need_replicas && brokers > 0) factor = std::min(factor, brokers);
  if (factor > brokers || std::ranges::count(scenario.topics, offsets_topic_name, &Topic::name) > 0)
    return std::nullopt;
  return Topic{std::string{offsets_topic_name},
               Spread{capped(server_number(config, keys::offsets_topic_num_partitions)),
                      static_cast<std::int32_t>(factor)}};
}

void add_mentions(const Action& action, std::int32_t default_size,
                  std::vector<Inventory::Mention>& mentions) {
  std::visit(Overloaded{
                 [&](const CreateTopic& create) {
                   const TopicEntry& topic = create.topic;
                   const std::int32_t size = topic.assignment
                                                 ? capped(std::ssize(*topic.assignment))
                                                 : topic.partitions.value_or(default_size);
                   for (std::string& name : topic.names())
                     mentions.push_back({std::move(name), size});
                 },
                 [&](const AddPartitions& add) { mentions.push_back({add.topic, add.partitions}); },
                 [&](const Reassign& reassign) {
                   for (const auto& move : reassign.moves()) mentions.push_back({move.topic});
                 },
                 [&](const AlterConfig& alter) {
                   if (alter.topic) mentions.push_back({*alter.topic});
                 },
                 [](const auto&) {},
             },
             action);
}

}  // namespace

Inventory::Inventory(const Scenario& scenario) : first_topics(scenario.topics) {
  std::set<std::string_view> seen;
  for (const Consumer& consumer : scenario.consumers) {
    const auto group = group_of(consumer);
    if (group && seen.insert(*group).second) groups.emplace_back(*group);
  }
  for (const Step& step : scenario.timeline) {
    if (const auto* added = std::get_if<AddBroker>(&step.action)) added_brokers.push_back(*added);
  }
  Cluster grown = scenario.cluster;
  grown.brokers.insert(grown.brokers.end(), added_brokers.begin(), added_brokers.end());

  if (!groups.empty()) {
    if (auto offsets = established_offsets_topic(scenario)) first_topics.push_back(*offsets);
  }
  seen.clear();
  for (const Topic& topic : first_topics) {
    mentions.push_back({topic.name, topic.partition_count()});
    seen.insert(topic.name);
  }
  if (!groups.empty() && !seen.contains(offsets_topic_name)) {
    mentions.push_back({std::string{offsets_topic_name},
                        largest_value(grown, keys::offsets_topic_num_partitions)});
  }
  // Only a quorum that has lost its log lets a client create a topic that was there at first.
  const std::int32_t default_size = largest_value(grown, keys::num_partitions);
  const auto add_topics = [&](const Client& client) {
    for (const std::string& name : client.topics) {
      if (seen.insert(name).second) mentions.push_back({name, default_size});
    }
  };
  std::ranges::for_each(scenario.producers, add_topics);
  std::ranges::for_each(scenario.consumers, add_topics);
  for (const Step& step : scenario.timeline) {
    if (std::ssize(mentions) > 2 * limits::partitions.most) break;
    add_mentions(step.action, default_size, mentions);
  }
}

std::map<std::string, std::int32_t> Inventory::sizes() const {
  std::map<std::string, std::int32_t> largest;
  for (const auto& [topic, partitions] : mentions)
    largest[topic] = std::max(largest[topic], partitions);
  return largest;
}

bool brings_names(const Step& step) {
  std::vector<Inventory::Mention> mentions;
  add_mentions(step.action, 1, mentions);
  return !mentions.empty() || std::holds_alternative<AddBroker>(step.action);
}

}  // namespace highwater::scenario
