// A proposed fix, which no release has. Only a controller takes a restarted broker out of its ISRs,
// and only if it has seen it go and it is not the last member. With the fix, a broker that may have
// lost data does that itself before it registers.
#pragma once

#include <optional>

#include "kafka/config/rules.hpp"
#include "kafka/protocol/names.hpp"
#include "kafka/protocol/znode.hpp"

namespace highwater::zookeeper {

[[nodiscard]] inline bool withdraws_after_crash(const Rules& rules) {
  return rules.has(Fix::zk_unseen_restart) || rules.has(Fix::zk_last_replica_standing);
}

[[nodiscard]] ZkCall read_for_withdrawal();
// The writes that follow from that read, which succeed or fail together. None if it has no replica.
[[nodiscard]] std::optional<ZkCall> withdrawal(BrokerId self, const ZkResults& read,
                                               const Names& names);

}  // namespace highwater::zookeeper
