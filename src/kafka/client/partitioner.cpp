#include "kafka/client/partitioner.hpp"

#include <algorithm>
#include <array>
#include <boost/crc.hpp>
#include <charconv>
#include <cstdlib>

namespace highwater::client {
namespace {

std::uint32_t little_endian(std::string_view bytes) {
  std::uint32_t word = 0;
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    word |= std::uint32_t{static_cast<unsigned char>(bytes[index])} << (8 * index);
  }
  return word;
}

std::uint32_t crc32_of(std::string_view bytes) {
  boost::crc_32_type crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

std::int32_t fnv1a(std::string_view bytes) {
  std::uint32_t hash = 2166136261U;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
  return static_cast<std::int32_t>(hash);
}

}  // namespace

std::int32_t murmur2(std::string_view bytes) {
  constexpr std::uint32_t seed = 0x9747b28cU;
  constexpr std::uint32_t multiplier = 0x5bd1e995U;
  std::uint32_t hash = seed ^ static_cast<std::uint32_t>(bytes.size());
  for (; bytes.size() >= 4; bytes.remove_prefix(4)) {
    const std::uint32_t word = little_endian(bytes.substr(0, 4)) * multiplier;
    hash = (hash * multiplier) ^ ((word ^ (word >> 24U)) * multiplier);
  }
  if (!bytes.empty()) hash = (hash ^ little_endian(bytes)) * multiplier;
  hash = (hash ^ (hash >> 13U)) * multiplier;
  return static_cast<std::int32_t>(hash ^ (hash >> 15U));
}

std::size_t partition_for_key(std::string_view key, std::size_t partitions, KeyHash hash) {
  switch (hash) {
    case KeyHash::crc32: return crc32_of(key) % partitions;
    case KeyHash::fnv1a:
      return static_cast<std::uint32_t>(std::abs(std::int64_t{fnv1a(key)})) % partitions;
    case KeyHash::murmur2: break;
  }
  // Utils.toPositive drops the sign bit, which is not the absolute value.
  return (static_cast<std::uint32_t>(murmur2(key)) & 0x7fffffffU) % partitions;
}

std::size_t partition_for_key(std::int64_t key, std::size_t partitions, KeyHash hash) {
  std::array<char, 24> text{'k', 'e', 'y', '-'};
  const char* const end = std::to_chars(text.data() + 4, text.data() + text.size(), key).ptr;
  return partition_for_key({text.data(), static_cast<std::size_t>(end - text.data())}, partitions,
                           hash);
}

Slot next_sticky_partition(const TopicView& topic, std::span<const QueueLength> queues,
                           sim::Random& random) {
  if (topic.available.empty()) return topic.partitions[random.index_in(topic.partitions)];

  std::int64_t idle_weight = 1;
  std::int64_t queued = 0;
  for (const QueueLength& queue : queues) {
    idle_weight = std::max(idle_weight, queue.batches + 1);
    queued += queue.batches;
  }
  std::int64_t draw = random.below(idle_weight * std::ssize(topic.available) - queued);
  for (const QueueLength& queue : queues) {
    draw -= idle_weight - queue.batches;
    if (draw < 0) return queue.slot;
  }

  // The draw fell on the idle partitions, which all weigh the same.
  for (;;) {
    const Slot slot = topic.available[random.index_in(topic.available)];
    if (!std::ranges::binary_search(queues, slot, {}, &QueueLength::slot)) return slot;
  }
}

// StickyPartitionCache.nextPartition
Slot another_partition(const TopicView& topic, std::optional<Slot> last, sim::Random& random) {
  if (topic.available.empty()) return topic.partitions[random.index_in(topic.partitions)];
  for (;;) {
    const Slot slot = topic.available[random.index_in(topic.available)];
    if (slot != last || topic.available.size() == 1) return slot;
  }
}

Slot next_in_turn(const TopicView& topic, std::optional<std::size_t>& turn, sim::Random& random) {
  turn = turn ? *turn + 1 : random.index_in(topic.partitions);
  const std::vector<Slot>& slots = topic.available.empty() ? topic.partitions : topic.available;
  return slots[*turn % slots.size()];
}

}  // namespace highwater::client
