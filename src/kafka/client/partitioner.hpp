// The choices of Kafka's BuiltInPartitioner, and those of other libraries.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "kafka/client/metadata.hpp"

namespace highwater::client {

[[nodiscard]] std::int32_t murmur2(std::string_view bytes);

// Among all of a topic's partitions, with a leader or not.
[[nodiscard]] std::size_t partition_for_key(std::string_view key, std::size_t partitions,
                                            KeyHash hash = KeyHash::murmur2);
// For the key "key-N".
[[nodiscard]] std::size_t partition_for_key(std::int64_t key, std::size_t partitions,
                                            KeyHash hash = KeyHash::murmur2);

struct QueueLength {
  Slot slot{};
  std::int64_t batches = 0;
};

// Where records without a key go next (KIP-794): to a partition with a leader, if there is one.
// Each weighs the longest queue plus one, less its own queue. `queues` lists, in order of slot,
// the available partitions whose queue is not empty.
[[nodiscard]] Slot next_sticky_partition(const TopicView& topic,
                                         std::span<const QueueLength> queues, sim::Random& random);

// Before KIP-794 the choice was even, among those with a leader other than the last one.
[[nodiscard]] Slot another_partition(const TopicView& topic, std::optional<Slot> last,
                                     sim::Random& random);

// Before KIP-480 each such record went to the next partition with a leader, from a random first.
[[nodiscard]] Slot next_in_turn(const TopicView& topic, std::optional<std::size_t>& turn,
                                sim::Random& random);

}  // namespace highwater::client
