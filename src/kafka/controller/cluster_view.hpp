#pragma once

#include <algorithm>
#include <vector>

#include "kafka/config/settings.hpp"
#include "kafka/protocol/metadata.hpp"
#include "sim/assert.hpp"

namespace highwater::controller {

// All that a decision depends on. It is made for one call and never stored.
struct ClusterView {
  const MetadataImage& image;
  const TopicSettings& topic_defaults;  // from the controller's own file
  const Rules& rules;

  // ReplicationControlManager.getTopicEffectiveMinIsr, which counts partition 0's replicas.
  [[nodiscard]] std::int64_t effective_min_isr(TopicId topic) const {
    const std::int64_t configured = image.settings_of(topic, topic_defaults).min_insync_replicas;
    HW_ASSERT(image.find(topic) != nullptr);
    const PartitionState& first = *image.find(image.find(topic)->partitions.front());
    return std::min<std::int64_t>(configured, std::ssize(first.replicas));
  }

  [[nodiscard]] bool allows_unclean_election(TopicId topic) const {
    return rules.honours_unclean_setting &&
           image.settings_of(topic, topic_defaults).unclean_leader_election;
  }
};

// The records of one operation. Each was decided against the image as it was before all of them.
using RecordList = std::vector<MetadataRecord>;

template <class Response>
struct Decision {
  RecordList records;
  Response response;
};

}  // namespace highwater::controller
