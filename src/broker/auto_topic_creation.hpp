// Has topics created because a client asked about them: Kafka's AutoTopicCreationManager.
#pragma once

#include <boost/container/flat_set.hpp>

#include "protocol/context.hpp"

namespace highwater::broker {

class AutoTopicCreation {
 public:
  // The request to send for a topic that is missing, unless one is out already.
  std::optional<CreateTopicsRequest> request(TopicId topic, const Names& names,
                                             const ServerSettings& settings) {
    if (!in_flight_.insert(topic).second) return std::nullopt;
    const CoordinatorSettings& groups = settings.coordinator;
    const TopicSizes sizes =
        topic == names.offsets_topic
            ? TopicSizes{groups.offsets_partitions, groups.offsets_replication_factor}
            : settings.default_sizes;
    return CreateTopicsRequest{{{topic, sizes.partitions, sizes.replication_factor}}};
  }

  [[nodiscard]] static Tag token_for(TopicId topic) {
    return tag(Owner::auto_topic_creation, 0, raw(topic));
  }
  // Whatever the answer, no client hears of it. They only find the topic there, or not.
  void handle_reply(Tag token) { in_flight_.erase(TopicId{token.index}); }

 private:
  boost::container::flat_set<TopicId> in_flight_;
};

}  // namespace highwater::broker
