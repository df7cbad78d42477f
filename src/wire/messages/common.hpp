// What many messages share. Field by field, they follow the schemas of Kafka 4.4.
#pragma once

#include "kafka/protocol/errors.hpp"
#include "wire/codec.hpp"

namespace highwater::wire {

inline constexpr int never_by_id = 1000;
// For "authorized operations", of which there are none to tell.
inline constexpr std::int32_t not_asked = std::numeric_limits<std::int32_t>::min();

// A version has one of the two.
struct TopicRef {
  Text name;
  Uuid id{};
  auto operator<=>(const TopicRef&) const = default;
};

template <class Partition, int by_id_since = never_by_id>
struct OfTopic {
  TopicRef topic;
  std::vector<Partition> partitions;
  void fields(auto& io) {
    io.until(by_id_since - 1, topic.name).since(by_id_since, topic.id)(partitions);
  }
};

template <class Partition, int by_id_since = never_by_id>
using ByTopic = std::vector<OfTopic<Partition, by_id_since>>;

// Under the last topic, if that is the one.
template <class Partition, int by_id_since>
Partition& add_to(ByTopic<Partition, by_id_since>& topics, const TopicRef& topic) {
  if (topics.empty() || topics.back().topic != topic) topics.push_back({topic});
  return topics.back().partitions.emplace_back();
}

struct PartitionError {
  std::int32_t index = 0;
  Error error{};
  void fields(auto& io) { io(index, error); }
};

struct PartitionRefusal {
  std::int32_t index = 0;
  Error error{};
  MaybeText message;
  void fields(auto& io) { io(index, error, message); }
};

struct Endpoint {
  BrokerId id{};
  Text host;
  std::int32_t port = 0;
  MaybeText rack;
  void fields(auto& io) { io(id, host, port, rack); }
};

struct CurrentLeader {
  BrokerId id{};
  LeaderEpoch epoch{};
  void fields(auto& io) { io(id, epoch); }
};

}  // namespace highwater::wire
