// Who gets which partitions.
#pragma once

#include <span>
#include <vector>

#include "kafka/protocol/group_messages.hpp"

namespace highwater::group {

struct TopicPartitions {
  TopicId topic{};
  std::vector<PartitionId> partitions;
  bool operator==(const TopicPartitions&) const = default;
};

// `topics` must be in the order of their names. Every member gets an entry. Racks play no part.
[[nodiscard]] GroupAssignment assign(Assignor assignor, std::vector<Subscriber> members,
                                     std::span<const TopicPartitions> topics);

}  // namespace highwater::group
