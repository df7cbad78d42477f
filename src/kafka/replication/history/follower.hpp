#pragma once

#include "kafka/replication/setup.hpp"

namespace highwater::replication::history {

// Before KAFKA-7897 (2.1.1), a follower with the old format asked its leader even with no epoch to
// name, and went by its high watermark only once that had no answer.
[[nodiscard]] inline bool asks_without_epoch(const log::Log& log) {
  return log.settings().has_old_format() && !log.settings().rules.old_format_drops_epochs;
}

// For the leader's answer to that question. Returns whether no further one is needed.
bool truncate_to_epoch_end(Context& context, const BrokerSetup& setup, Partition& partition,
                           const EpochEnd& leaders);

}  // namespace highwater::replication::history
