// Kafka's identifiers and counters, as distinct types: mixing two up does not compile.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <compare>
#include <cstdint>
#include <limits>
#include <vector>

#include "sim/input.hpp"
#include "sim/long_link.hpp"
#include "sim/units.hpp"

namespace highwater {

using namespace std::chrono_literals;

using sim::Bytes;
using sim::ConnectionId;
using sim::Duration;
using sim::forever;
using sim::Instant;
using sim::never;
using sim::NodeId;
using sim::raw;
using sim::SiteId;  // each cluster is a site, numbered in the scenario's order
using sim::time_zero;

template <class T, std::size_t InPlace>
using SmallVector = boost::container::small_vector<T, InPlace>;

inline constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

enum class BrokerId : std::int32_t {};
enum class RackId : std::uint32_t {};
enum class TopicId : std::uint32_t {};
// Kafka's topic id, which tells a topic from an earlier one of its name. A later one is greater.
enum class TopicUuid : std::uint32_t {};
inline constexpr TopicUuid no_topic_uuid{0};
inline constexpr TopicUuid first_topic_uuid{1};  // of those that exist at time 0
// Stands for a topic's name and a partition's number, and can index a vector. See Names.
enum class PartitionId : std::uint32_t {};

enum class LeaderEpoch : std::int32_t {};
enum class PartitionEpoch : std::int32_t {};
enum class BrokerEpoch : std::int64_t {};
// What a process gives for its epoch until it has registered.
inline constexpr BrokerEpoch no_broker_epoch{-1};
// Of the KRaft quorum, or of the ZooKeeper ensemble.
enum class QuorumEpoch : std::int32_t {};
// Counts the elections of a controller among the brokers, in ZooKeeper mode.
enum class ControllerEpoch : std::int32_t {};
// Drawn afresh each time a broker's process starts.
enum class IncarnationId : std::uint64_t {};
// Counts the times that a server's disks have been replaced.
enum class DiskId : std::uint32_t {};
// The name that a broker advertises. It counts the times that the broker has taken another.
enum class HostName : std::uint16_t {};

enum class ProducerId : std::int64_t {};
enum class ProducerEpoch : std::int16_t {};
inline constexpr ProducerId no_producer_id{-1};

struct ProducerIdentity {
  ProducerId id = no_producer_id;
  ProducerEpoch epoch{};
  bool operator==(const ProducerIdentity&) const = default;
};

// Stands for the text of a transactional.id. See Names.
enum class TransactionalId : std::uint32_t {};

enum class GroupId : std::uint32_t {};
// A group.instance.id. They are numbered in the order of their text, which assignors go by.
enum class InstanceId : std::uint32_t {};
// A classic group's generation, or a group or member epoch of KIP-848. Kafka's requests mix them.
enum class Generation : std::int32_t {};
inline constexpr Generation no_generation{-1};

template <class Epoch>
  requires std::is_enum_v<Epoch>
[[nodiscard]] constexpr Epoch next(Epoch epoch) {
  return static_cast<Epoch>(raw(epoch) + 1);
}

// A place in a log. The difference of two is a number of records.
template <class Log>
struct Position {
  std::int64_t value = 0;

  auto operator<=>(const Position&) const = default;
  constexpr Position& operator+=(std::int64_t records) {
    value += records;
    return *this;
  }
  friend constexpr Position operator+(Position at, std::int64_t records) { return at += records; }
  friend constexpr Position operator-(Position at, std::int64_t records) { return at += -records; }
  friend constexpr std::int64_t operator-(Position to, Position from) {
    return to.value - from.value;
  }
};

using Offset = Position<struct PartitionLog>;
using MetadataOffset = Position<struct MetadataPartitionLog>;

// Where a leader epoch ends in some replica's log.
struct EpochEnd {
  LeaderEpoch epoch{};
  Offset end;
  bool operator==(const EpochEnd&) const = default;
};

// A partition as an operator names it. It need not exist.
struct TopicPartition {
  TopicId topic{};
  std::int32_t index = 0;

  auto operator<=>(const TopicPartition&) const = default;
};

using BrokerList = SmallVector<BrokerId, 4>;
using TopicList = SmallVector<TopicId, 4>;
// The replicas of each partition, the preferred leader first.
using Assignment = std::vector<BrokerList>;

template <class Range, class Value>
[[nodiscard]] constexpr bool contains(const Range& range, const Value& value) {
  // std::find is unrolled for long ranges, and so not inlined. These hold a few ids.
  for (const auto& each : range) {  // NOLINT(readability-use-anyofallof)
    if (each == value) return true;
  }
  return false;
}

template <class T, class... Listed>
inline constexpr bool is_one_of = (std::is_same_v<T, Listed> || ...);

template <class T, class... Listed>
concept OneOf = is_one_of<T, Listed...>;

// Makes one visitor of several lambdas.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace highwater
