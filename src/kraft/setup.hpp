#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "protocol/settings.hpp"

namespace highwater::kraft {

struct BrokerIdentity {
  BrokerId id{};
  IncarnationId incarnation{};
  std::optional<RackId> rack;
  DirectoryId directory{};
};

struct MemberSetup {
  std::vector<NodeId> voters;            // a member that is one of them is a controller
  std::optional<BrokerIdentity> broker;  // if the process also holds a broker
  std::shared_ptr<const ServerSettings> settings;
  Rules rules;
};

// Kafka answers a zero timeout with a busy loop, which in a simulation would stop the clock.
[[nodiscard]] constexpr Duration nonzero(Duration timeout) {
  return std::max<Duration>(timeout, 1ms);
}

}  // namespace highwater::kraft
