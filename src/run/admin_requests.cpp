#include "run/admin_requests.hpp"

namespace highwater::cluster {

Message request_for(const Layout& layout, const scenario::CreateTopic& create) {
  const scenario::TopicEntry& entry = create.topic;
  CreateTopicsRequest request;
  for (const std::string& name : entry.names()) {
    request.topics.push_back({layout.topic_named(name), entry.partitions, entry.replication_factor,
                              entry.assignment.value_or(Assignment{}), entry.config});
  }
  return request;
}

Message request_for(const Layout& layout, const scenario::AddPartitions& add) {
  return CreatePartitionsRequest{layout.topic_named(add.topic), add.partitions,
                                 add.assignment.value_or(Assignment{})};
}

Message request_for(const Layout& layout, const scenario::AlterConfig& alter) {
  const auto topic = alter.topic ? std::optional{layout.topic_named(*alter.topic)} : std::nullopt;
  return IncrementalAlterConfigsRequest{{{topic, alter.broker, alter.config, alter.deleted}}};
}

client::Reassignment reassignment_for(const Layout& layout, const scenario::Reassign& reassign) {
  client::Reassignment reassignment{.throttle = reassign.throttle};
  for (const scenario::ReassignmentPlan::Move& move : reassign.moves()) {
    reassignment.moves.push_back({{layout.topic_named(move.topic), move.partition},
                                  reassign.cancel ? std::nullopt : std::optional{move.replicas}});
  }
  return reassignment;
}

}  // namespace highwater::cluster
