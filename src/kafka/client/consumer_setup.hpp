#pragma once

#include <boost/container/flat_map.hpp>
#include <optional>

#include "kafka/config/settings.hpp"

namespace highwater::client {

struct GroupSetup {
  GroupId id{};
  std::optional<InstanceId> instance;
  std::uint32_t client_order = 0;  // the place of its client.id among all of them
};

// KafkaConsumer.assign, and seek for those with an offset.
using StartingOffsets = boost::container::flat_map<PartitionId, std::optional<Offset>>;

struct ConsumerSetup {
  BrokerList bootstrap;
  TopicList topics;
  ConsumerSettings settings;
  std::optional<RackId> rack;  // client.rack
  std::optional<GroupSetup> group;
  std::optional<StartingOffsets> assigned;  // with neither, it has every partition of its topics
};

}  // namespace highwater::client
