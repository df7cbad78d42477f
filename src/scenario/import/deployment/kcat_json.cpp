#include "kafka/protocol/names.hpp"
#include "scenario/import/deployment/readers.hpp"
#include "scenario/import/readers.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {
namespace {

// [{"id": 1}, {"id": 2}]
BrokerList ids_in(const Node& list) {
  std::string ids;
  for (const Node& each : list.items())
    ids.append(ids.empty() ? "" : ",").append(each["id"].text());
  return brokers_in(ids).value_or(BrokerList{});
}

bool read_listed_partition(const Node& partition, ListedTopic& topic) {
  const auto index = plain_number<std::int32_t>(partition["partition"].text());
  const BrokerList replicas = ids_in(partition["replicas"]);
  if (index < 0 || index >= scenario::limits::partitions.most || replicas.empty()) return false;
  topic.partitions[*index] = {.replicas = replicas,
                              .is_healthy = ids_in(partition["isrs"]).size() >= replicas.size() &&
                                            !partition["leader"].is("-1")};
  return true;
}

}  // namespace

void read_kcat_json(const FileReading& reading, const Node& top) {
  reading.remarks.assumed(kcat_lacks_settings);
  for (const BrokerId id : ids_in(top["brokers"])) reading.facts.brokers.insert(id);
  for (const Node& topic : top["topics"].items()) {
    const std::string name = topic["topic"].text();
    for (const Node& partition : topic["partitions"].items()) {
      if (why_invalid_topic(name) ||
          !read_listed_partition(
              partition,
              reading.facts.topics.try_emplace(name, ListedTopic{topic.where()}).first->second))
        reading.remarks.error(partition.where(),
                              "this is no partition of a topic, as kcat -L -J prints one");
    }
  }
}

}  // namespace highwater::importer
