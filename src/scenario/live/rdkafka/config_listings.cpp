// Brokers and topics.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scenario/import/passages.hpp"
#include "scenario/live/rdkafka/listings.hpp"

namespace highwater::live {
namespace {

using Entry = const rd_kafka_ConfigEntry_t*;
using Entries = std::span<Entry>;

// A sensitive one has none.
std::string_view value_of(Entry entry) {
  const char* value = rd_kafka_ConfigEntry_value(entry);
  return value == nullptr || importer::mentions(value, "\n") ? "null" : value;
}

std::string entry_line(Entry entry) {
  std::vector<std::string> synonyms;
  for (const Entry each : items_of(rd_kafka_ConfigEntry_synonyms, entry)) {
    synonyms.push_back(fmt::format("{}:{}={}",
                                   rd_kafka_ConfigSource_name(rd_kafka_ConfigEntry_source(each)),
                                   rd_kafka_ConfigEntry_name(each), value_of(each)));
  }
  // Before 1.1 there were no synonyms.
  if (synonyms.empty() && rd_kafka_ConfigEntry_is_default(entry) != 1)
    return fmt::format("  {}={} sensitive=false\n", rd_kafka_ConfigEntry_name(entry),
                       value_of(entry));
  return fmt::format("  {}={} sensitive=false synonyms={{{}}}\n", rd_kafka_ConfigEntry_name(entry),
                     value_of(entry), fmt::join(synonyms, ", "));
}

void describe_configs(AdminClient& admin, rd_kafka_ResourceType_t type,
                      std::span<const std::string> names, Refusals& refusals,
                      const std::function<void(const std::string&, Entries)>& take) {
  const Answer answer =
      admin.ask([&](rd_kafka_t* client, rd_kafka_AdminOptions_t* options, rd_kafka_queue_t* queue) {
        std::vector<rd_kafka_ConfigResource_t*> resources;
        for (const std::string& name : names)
          resources.push_back(rd_kafka_ConfigResource_new(type, name.c_str()));
        rd_kafka_DescribeConfigs(client, resources.data(), resources.size(), options, queue);
        rd_kafka_ConfigResource_destroy_array(resources.data(), resources.size());
      });
  if (const rd_kafka_resp_err_t error = rd_kafka_event_error(answer.get())) {
    for (const std::string& name : names) refusals.add(name, error);
    return;
  }
  for (const rd_kafka_ConfigResource_t* resource :
       items_of(rd_kafka_DescribeConfigs_result_resources, answer.get())) {
    const std::string name = rd_kafka_ConfigResource_name(resource);
    if (const rd_kafka_resp_err_t error = rd_kafka_ConfigResource_error(resource)) {
      refusals.add(name, error);
    } else {
      take(name, items_of(rd_kafka_ConfigResource_configs, resource));
    }
  }
}

std::string topic_text(const rd_kafka_metadata_topic_t& topic, Entries entries) {
  std::vector<std::string> set;
  std::string own;
  for (const Entry entry : entries) {
    if (rd_kafka_ConfigEntry_is_default(entry) == 1) continue;
    set.push_back(fmt::format("{}={}", rd_kafka_ConfigEntry_name(entry), value_of(entry)));
    if (rd_kafka_ConfigEntry_source(entry) == RD_KAFKA_CONFIG_SOURCE_DYNAMIC_TOPIC_CONFIG)
      own += entry_line(entry);
  }
  std::string text = fmt::format(
      "Topic: {}\tPartitionCount: {}\tReplicationFactor: {}\tConfigs: {}\n", topic.topic,
      topic.partition_cnt, topic.partitions[0].replica_cnt, fmt::join(set, ","));
  for (const rd_kafka_metadata_partition_t& partition :
       std::span{topic.partitions, static_cast<std::size_t>(topic.partition_cnt)}) {
    text +=
        fmt::format("\tTopic: {}\tPartition: {}\tLeader: {}\tReplicas: {}\tIsr: {}\n", topic.topic,
                    partition.id, partition.leader,
                    fmt::join(partition.replicas, partition.replicas + partition.replica_cnt, ","),
                    fmt::join(partition.isrs, partition.isrs + partition.isr_cnt, ","));
  }
  return fmt::format("{}Dynamic configs for topic {} are:\n{}", text, topic.topic, own);
}

}  // namespace

std::string broker_listing(AdminClient& admin, const rd_kafka_metadata_t& metadata,
                           importer::Remarks& remarks) {
  std::string text;
  Refusals refusals;
  for (const rd_kafka_metadata_broker_t& broker :
       std::span{metadata.brokers, static_cast<std::size_t>(metadata.broker_cnt)}) {
    const std::string id = std::to_string(broker.id);
    std::string settings;
    describe_configs(admin, RD_KAFKA_RESOURCE_BROKER, {&id, 1}, refusals,
                     [&](const std::string&, Entries entries) {
                       for (const Entry entry : entries) settings += entry_line(entry);
                     });
    text += fmt::format("{} configs for broker {} are:\n{}", settings.empty() ? "Dynamic" : "All",
                        id, settings);
  }
  refusals.report("the settings of brokers",
                  "so their racks, their timeouts and the quorum are not known", remarks);
  return text;
}

std::string topic_listing(AdminClient& admin, const rd_kafka_metadata_t& metadata,
                          std::set<std::string>& listed, importer::Remarks& remarks) {
  constexpr std::size_t most_at_once = 500;
  Refusals refusals;
  std::map<std::string, const rd_kafka_metadata_topic_t*> topics;
  std::vector<std::string> names;
  for (const rd_kafka_metadata_topic_t& topic :
       std::span{metadata.topics, static_cast<std::size_t>(metadata.topic_cnt)}) {
    if (topic.partition_cnt == 0) refusals.add(topic.topic, topic.err);
    if (topic.partition_cnt > 0) topics[names.emplace_back(topic.topic)] = &topic;
  }
  std::string text;
  for (std::size_t first = 0; first < names.size(); first += most_at_once) {
    describe_configs(admin, RD_KAFKA_RESOURCE_TOPIC,
                     std::span{names}.subspan(first, std::min(most_at_once, names.size() - first)),
                     refusals, [&](const std::string& name, Entries entries) {
                       text += topic_text(*topics.at(name), entries);
                       listed.insert(name);
                     });
  }
  refusals.report("the settings of topics", "so they are left out", remarks);
  return text;
}

}  // namespace highwater::live
