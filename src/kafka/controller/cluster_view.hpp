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

  [[nodiscard]] std::int64_t min_isr(TopicId topic, const BrokerList& replicas) const {
    const std::int64_t configured = image.settings_of(topic, topic_defaults).min_insync_replicas;
    return std::min<std::int64_t>(configured, std::ssize(replicas));
  }

  // ReplicationControlManager.getTopicEffectiveMinIsr counts partition 0's replicas, though each
  // leader counts its own.
  [[nodiscard]] std::int64_t effective_min_isr(const PartitionState& partition) const {
    if (rules.has(Fix::min_isr_of_partition_zero))
      return min_isr(partition.topic, partition.replicas);
    HW_ASSERT(image.find(partition.topic) != nullptr);
    return min_isr(partition.topic,
                   image.find(image.find(partition.topic)->partitions.front())->replicas);
  }

  // Whether keeping only `replicas` deletes a complete copy, and leaves fewer than min ISR in sync.
  [[nodiscard]] bool drops_needed_copy(const PartitionState& partition,
                                       const BrokerList& replicas) const {
    const auto stays = [&](BrokerId each) { return contains(replicas, each); };
    return !(std::ranges::all_of(partition.isr, stays) &&
             std::ranges::all_of(partition.elr, stays)) &&
           std::ranges::count_if(partition.isr, stays) < min_isr(partition.topic, replicas);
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
