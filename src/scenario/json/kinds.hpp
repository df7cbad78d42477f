// The kinds of value in a scenario file. A form gives each of its properties a kind; the reader,
// the checker, the writer and the schema each know what to do with every kind.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/quantity.hpp"
#include "kafka/config/catalogue.hpp"
#include "kafka/protocol/ids.hpp"
#include "scenario/limits.hpp"
#include "sim/random.hpp"

namespace highwater::scenario {

// A property's name.
struct Label {
  std::string_view name;
  bool required = false;

  Label(const char* text) : name(text) {}  // NOLINT(google-explicit-constructor)
};

[[nodiscard]] inline Label required(Label label) {
  label.required = true;
  return label;
}

// Picks the overload of `properties` that lists T's.
template <class T>
struct Form {};

namespace kind {

struct Flag {};
struct Text {};
struct Visit : Text {};  // as long as its request needs
struct Name {};
struct Scalar : Name {};  // a word or a number
struct Seed {};
struct Release {};
struct Partition {};
struct Apis {};
struct Lose {};
struct Step {};
struct Condition {};
struct Outcome {};

struct Quantity {
  Unit unit = Unit::count;
  std::int64_t min = 0;
  Limit max;  // without a text, a plain maximum
};

// A row of a table of names.
template <class Row>
struct Word {
  std::span<const Row> rows;
  std::string_view what;
};

struct Node {
  enum class Among : std::uint8_t { all, servers, brokers };
  Among among = Among::all;
};

struct Config {
  Scope scope{};
  bool over_cluster = false;
  bool altered = false;        // or a mirror's: what has it decides the scope
  bool with_producer = false;  // a processor's
};

// A number of servers, or a list of them.
struct Servers {
  Limit limit;
  bool may_combine = false;
};

struct Object {
  std::string_view name;  // in the schema
};

// What a list makes of a lone item without brackets.
enum class Lone : std::uint8_t { refused, accepted, preferred };
enum class Empty : std::uint8_t { refused, accepted };

template <class Item>
struct List {
  Item item;
  Lone lone = Lone::accepted;
  Empty empty = Empty::accepted;
  Limit limit = limits::list_items;
};
template <class Item, class... Rest>
List(Item, Rest...) -> List<Item>;

inline constexpr std::int64_t largest_int = std::numeric_limits<std::int32_t>::max();
inline constexpr std::int64_t petabyte = 1'000'000'000'000'000;

// One short of the largest int, which stands for every number beyond it.
inline constexpr Quantity id{Unit::count, 0, {largest_int - 1, {}}};
inline constexpr Quantity time{Unit::time, 0, limits::microseconds};
inline constexpr Quantity bandwidth{Unit::bandwidth, 1, {petabyte, {}}};
inline constexpr Quantity records{Unit::count, 0, limits::records};
inline constexpr Quantity partition_count{Unit::count, 1, limits::partitions};
inline constexpr std::int64_t most_log_dirs = 60;
inline constexpr Quantity log_dir{Unit::count, 0, {most_log_dirs - 1, {}}};
inline constexpr Quantity capacity{Unit::size, 1000, {petabyte, {}}};
inline constexpr List<Quantity> replicas{id, Lone::refused, Empty::refused, limits::brokers};
inline constexpr List<List<Quantity>> assignment{replicas, Lone::refused, Empty::refused,
                                                 limits::partitions};
inline constexpr List<Node> nodes{{}, Lone::preferred, Empty::refused};
inline constexpr List<Node> nodes_or_none{{}, Lone::preferred};
inline constexpr List<Node> servers{{Node::Among::servers}, Lone::preferred, Empty::refused};
inline constexpr List<Node> brokers{{Node::Among::brokers}, Lone::preferred, Empty::refused};

}  // namespace kind

// Between the number that a Quantity counts and the type that holds it.
template <class T>
[[nodiscard]] std::int64_t to_number(const T& value) {
  if constexpr (std::is_same_v<T, Duration>) {
    return value.count();
  } else if constexpr (std::is_same_v<T, sim::Bandwidth>) {
    return value.bytes_per_second;
  } else if constexpr (std::is_same_v<T, sim::Chance>) {
    return value.millionths;
  } else {
    return static_cast<std::int64_t>(value);
  }
}

// A number that T cannot hold becomes one that no range allows.
template <class T>
[[nodiscard]] T from_number(std::int64_t number) {
  if constexpr (sizeof(T) == sizeof(number)) {
    return T{number};
  } else {
    return T{static_cast<std::int32_t>(std::clamp(number, -kind::largest_int, kind::largest_int))};
  }
}

}  // namespace highwater::scenario
