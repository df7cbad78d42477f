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
inline constexpr std::string_view transaction_topic_name = "__transaction_state";

// One of the two that coordinators write.
[[nodiscard]] constexpr bool is_internal_topic(std::string_view name) {
  return name == offsets_topic_name || name == transaction_topic_name;
}

struct Names {
  struct Topic {
    std::string name;
    std::vector<PartitionId> partitions;  // as many as it can ever have
  };

  std::vector<Topic> topics;           // by TopicId
  std::vector<TopicPartition> places;  // by PartitionId
  std::optional<TopicId> offsets_topic;
  std::vector<std::string> groups;  // by GroupId
  std::optional<TopicId> transaction_topic;
  std::vector<std::string> transactional_ids;

  [[nodiscard]] const Topic& of(TopicId topic) const { return topics[raw(topic)]; }
  [[nodiscard]] const std::string& of(GroupId group) const { return groups[raw(group)]; }
  [[nodiscard]] const std::string& of(TransactionalId id) const {
    return transactional_ids[raw(id)];
  }
  [[nodiscard]] bool is_internal(TopicId topic) const {
    return topic == offsets_topic || topic == transaction_topic;
  }
  [[nodiscard]] std::size_t partition_count() const;
};

// Topic.validate: what is wrong with the name, in Kafka's words.
[[nodiscard]] std::optional<std::string> why_invalid_topic(std::string_view name);
// Topic.unifyCollisionChars. Metric names cannot tell '.' from '_', so no two topics may differ
// in those alone.
[[nodiscard]] std::string unified_topic_name(std::string name);

// Which partition of its internal topic holds a group or a transactional id, and so who coordinates
// it. `name` is UTF-8.
[[nodiscard]] std::size_t coordinator_partition_for(std::string_view name, std::size_t partitions);

}  // namespace highwater
