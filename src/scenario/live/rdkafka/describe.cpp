#include <fmt/format.h>

#include <algorithm>

#include "scenario/live/rdkafka/listings.hpp"

namespace highwater::live {

void Refusals::report(std::string_view what, std::string_view so,
                      importer::Remarks& remarks) const {
  for (auto [error, names] : names_) {
    std::ranges::sort(names);
    const bool is_forbidden = error == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
                              error == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED ||
                              error == RD_KAFKA_RESP_ERR_CLUSTER_AUTHORIZATION_FAILED;
    remarks.warn(
        {}, fmt::format("{} describe {} {} ({}), {}", is_forbidden ? "not allowed to" : "could not",
                        what, importer::some_of(names, 20), rd_kafka_err2str(error), so));
  }
}

scenario::Source describe_cluster(const Connection& connection, importer::Remarks& remarks) {
  AdminClient admin{connection};
  const Metadata metadata = admin.metadata();
  std::set<std::string> topics;
  std::string text = topic_listing(admin, *metadata, topics, remarks);
  if (topics.empty())
    throw Failure{
        "it describes no topic to this user, who needs Describe and DescribeConfigs on them"};
  text += broker_listing(admin, *metadata, remarks);
  text += group_listing(admin, topics, remarks);
  remarks.assumed("this user may describe every topic and group; Kafka does not list the others");
  return {"the live cluster", std::move(text)};
}

}  // namespace highwater::live
