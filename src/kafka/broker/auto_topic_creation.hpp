// Has topics created because a client asked about them: Kafka's AutoTopicCreationManager.
#pragma once

#include <algorithm>
#include <boost/container/flat_set.hpp>

#include "kafka/config/config_view.hpp"
#include "kafka/protocol/metadata.hpp"
#include "kafka/runtime/context.hpp"

namespace highwater::broker {

class AutoTopicCreation {
 public:
  // The request to send for a topic that is missing, unless one is out already.
  std::optional<CreateTopicsRequest> request(TopicId topic, const Names& names,
                                             const ServerSettings& settings, const Rules& rules,
                                             const MetadataImage& metadata) {
    if (!in_flight_.insert(topic).second) return std::nullopt;
    const CoordinatorSettings& groups = settings.coordinator;
    TopicSizes sizes = settings.default_sizes;
    if (topic == names.offsets_topic)
      sizes = {groups.offsets_partitions,
               offsets_replicas(groups.offsets_replication_factor, rules, metadata)};
    if (topic == names.transaction_topic)
      sizes = {settings.transactions.state_partitions,
               settings.transactions.state_replication_factor};
    return CreateTopicsRequest{{{topic,
                                 sizes.partitions,
                                 sizes.replication_factor,
                                 {},
                                 internal_topic_config(names.of(topic).name, settings)}}};
  }

  [[nodiscard]] static Tag token_for(TopicId topic) {
    return tag(Owner::auto_topic_creation, 0, raw(topic));
  }
  // Whatever the answer, no client hears of it. They only find the topic there, or not.
  void handle_reply(Tag token) { in_flight_.erase(TopicId{token.index}); }

 private:
  // Before KIP-115 it made do with the brokers that it knew to be alive.
  static std::int32_t offsets_replicas(std::int32_t wanted, const Rules& rules,
                                       const MetadataImage& metadata) {
    if (rules.offsets_need_replicas) return wanted;
    const auto alive = static_cast<std::int32_t>(std::ranges::count_if(
        metadata.brokers, [](const auto& each) { return !each.second.fenced; }));
    return alive > 0 ? std::min(wanted, alive) : wanted;
  }

  boost::container::flat_set<TopicId> in_flight_;
};

}  // namespace highwater::broker
