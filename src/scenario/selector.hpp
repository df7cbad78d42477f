// How a scenario names partitions and nodes. Names are resolved when a step happens.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/quantity.hpp"
#include "kafka/protocol/ids.hpp"

namespace highwater::scenario {

struct PartitionName {
  std::string topic;
  std::int32_t index = 0;
  bool operator==(const PartitionName&) const = default;
};

struct Selector {
  enum class Kind : std::uint8_t {
    broker,      // id
    controller,  // id; in combined and ZooKeeper modes, that broker's whole process
    zookeeper,   // id
    client,      // name
    brokers,
    controllers,
    zookeepers,
    clients,
    active_controller,
    leader,       // partition
    followers,    // partition
    coordinator,  // name, of a group
    rack,         // name; the clients that declare it too
    down,
    all,
    site,  // "cluster(east)": all that runs there now
  };

  Kind kind = Kind::all;
  BrokerId id{};
  std::string name;
  PartitionName partition;
  std::string cluster;  // narrows one that has no name or partition to that cluster
  bool operator==(const Selector&) const = default;
};

// The union of what each one matches.
using Selectors = std::vector<Selector>;

// "orders-0"
[[nodiscard]] std::string to_text(const PartitionName& partition);
[[nodiscard]] std::optional<PartitionName> parse_partition(std::string_view text);

// "broker-1", "leader(orders-0)"
[[nodiscard]] std::string to_text(const Selector& selector);
// A word that means nothing else is taken for a client's name.
[[nodiscard]] Parsed<Selector> parse_selector(std::string_view text);
// "east/broker-1", "east/brokers". parse_selector takes these for names of clients, which they can
// be where clusters have no names.
[[nodiscard]] std::optional<Selector> parse_selector_in_cluster(std::string_view text);
// The selectors that are a single word, such as "brokers".
[[nodiscard]] std::vector<std::string_view> selector_words();

// `*` stands for any run of characters and `?` for one. Letter case matters.
[[nodiscard]] bool glob_matches(std::string_view pattern, std::string_view name);
[[nodiscard]] bool is_glob(std::string_view pattern);

}  // namespace highwater::scenario
