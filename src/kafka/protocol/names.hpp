// What the ids of topics, partitions and groups stand for. They are handed out before a run, to
// whatever it may come to have, so an id says nothing of whether the thing exists.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kafka/protocol/ids.hpp"

namespace highwater {

inline constexpr std::string_view offsets_topic_name = "__consumer_offsets";

struct Names {
  struct Topic {
    std::string name;
    std::vector<PartitionId> partitions;  // as many as it can ever have
  };

  std::vector<Topic> topics;           // by TopicId
  std::vector<TopicPartition> places;  // by PartitionId
  std::optional<TopicId> offsets_topic;
  std::vector<std::string> groups;  // by GroupId

  [[nodiscard]] const Topic& of(TopicId topic) const { return topics[raw(topic)]; }
  [[nodiscard]] const std::string& of(GroupId group) const { return groups[raw(group)]; }
  [[nodiscard]] std::size_t partition_count() const;
};

// Topic.validate: what is wrong with the name, in Kafka's words.
[[nodiscard]] std::optional<std::string> why_invalid_topic(std::string_view name);
// Topic.unifyCollisionChars. Metric names cannot tell '.' from '_', so no two topics may differ
// in those alone.
[[nodiscard]] std::string unified_topic_name(std::string name);

// Which partition of __consumer_offsets holds the group, and so who coordinates it. `group` is
// UTF-8.
[[nodiscard]] std::size_t offsets_partition_for(std::string_view group, std::size_t partitions);

}  // namespace highwater
