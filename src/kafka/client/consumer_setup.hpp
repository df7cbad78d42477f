#pragma once

#include <optional>

#include "kafka/config/settings.hpp"

namespace highwater::client {

struct GroupSetup {
  GroupId id{};
  std::optional<InstanceId> instance;
  std::uint32_t client_order = 0;  // the place of its client.id among all of them
};

struct ConsumerSetup {
  BrokerList bootstrap;
  TopicList topics;
  ConsumerSettings settings;
  std::optional<RackId> rack;  // client.rack
  std::optional<GroupSetup> group;
};

}  // namespace highwater::client
