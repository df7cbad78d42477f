#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "kafka/config/settings.hpp"

namespace highwater::membership {

struct BrokerIdentity {
  BrokerId id{};
  IncarnationId incarnation{};
  std::optional<RackId> rack;
  DirectoryId directory{};
};

struct MemberSetup {
  std::vector<NodeId> voters;            // the KRaft controllers, or the ZooKeeper servers
  std::optional<BrokerIdentity> broker;  // if the process also holds a broker
  std::shared_ptr<const ServerSettings> settings;
  Rules rules;
  Duration zookeeper_tick = 2s;
};

// Kafka answers a zero timeout with a busy loop, which in a simulation would stop the clock.
[[nodiscard]] constexpr Duration nonzero(Duration timeout) {
  return std::max<Duration>(timeout, 1ms);
}

}  // namespace highwater::membership
