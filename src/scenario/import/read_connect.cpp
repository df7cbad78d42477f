// A Kafka Connect worker: its storage topics, and the clients that it gives its connectors.
#include <fmt/format.h>

#include <algorithm>

#include "kafka/config/keys.hpp"
#include "scenario/import/foreign.hpp"
#include "scenario/import/readers.hpp"

namespace highwater::importer {
namespace {

// DistributedConfig's numbers of partitions.
constexpr auto connect_stores = std::to_array<Named<std::string_view>>(
    {{"offset.storage.", "25"}, {"config.storage.", "1"}, {"status.storage.", "5"}});

// Worker.baseProducerConfigs and baseConsumerConfigs
constexpr std::string_view connect_producer =
    "acks=all,enable.idempotence=false,max.in.flight.requests.per.connection=1,"
    "delivery.timeout.ms=2147483647,max.block.ms=9223372036854775807";
constexpr std::string_view connect_consumer =
    "group.id=connect-sink,enable.auto.commit=false,auto.offset.reset=earliest";

// Returns its name, if the worker has that store.
std::optional<std::string> declare_store(const FileReading& reading, const PropertiesFile& file,
                                         const Named<std::string_view>& store) {
  const auto word = [&](std::string_view key, std::string_view otherwise) {
    const std::string name = fmt::format("{}{}", store.name, key);
    const Setting* given = setting_in(file.settings, name);
    return given != nullptr ? *given : Setting{name, std::string{otherwise}, file.where};
  };
  TopicWords words{word("topic", ""), word("partitions", store.value),
                   word("replication.factor", "3"), settings_under(file.settings, store.name)};
  reading.facts.unknowns.fill_in(words.name);
  if (words.name.value.empty()) return std::nullopt;
  std::erase_if(words.settings, [](const Setting& each) {
    return is_listed(each.key, "topic partitions replication.factor file.");
  });
  DeclaredTopic* topic = reading.declare(words);
  if (topic == nullptr) return std::nullopt;
  topic->is_private = true;
  return words.name.value;
}

ClientFile connectors_client(const PropertiesFile& file, std::string_view defaults,
                             std::string_view prefix, const char* name) {
  ClientFile client{{file.where, joined_settings(defaults, file.where)}, ClientBuild{}, {}, name};
  append(client.settings, settings_under(file.settings, prefix));
  return client;
}

}  // namespace

bool read_connect_worker(const FileReading& reading, const PropertiesFile& file) {
  const auto is_workers = [](const Setting& each) {
    return is_listed(
        each.key, "key.converter value.converter offset.storage. config.storage. status.storage.");
  };
  if (std::ranges::none_of(file.settings, is_workers)) return false;
  ClientFile storage{
      {file.where, joined_settings("acks=all", file.where)}, ClientBuild{}, {}, "connect-worker"};
  for (const Named<std::string_view>& store : connect_stores) {
    if (auto name = declare_store(reading, file, store)) storage.topics.push_back(std::move(*name));
  }
  ClusterFacts& facts = reading.facts;
  facts.producers.push_back(
      connectors_client(file, connect_producer, "producer.", "connect-source"));
  facts.consumers.push_back(connectors_client(file, connect_consumer, "consumer.", "connect-sink"));
  if (!storage.topics.empty()) facts.producers.push_back(std::move(storage));
  reading.remarks.assumed(
      "Connect has a source and a sink connector, which override none of the worker's settings");
  return true;
}

}  // namespace highwater::importer
