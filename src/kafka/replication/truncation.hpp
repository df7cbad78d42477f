// Every way in which a replica gives up records of its own accord. A leader never does: a follower
// cuts its log back to match, and so loses whatever the leader lacks.
#pragma once

#include "kafka/replication/partition.hpp"

namespace highwater::replication {

// The usual way: a fetch has shown that the logs part. `leaders` is where the leader's log ends the
// latest epoch that is not after the follower's last.
void truncate_diverging(Context& context, Partition& partition, const EpochEnd& leaders);

// It has no epoch to compare, so only what it knows to be committed can be trusted.
void truncate_to_high_watermark(Context& context, Partition& partition);

// After OFFSET_OUT_OF_RANGE: the leader's log ends before this one, or starts after it.
void truncate_to_leader_end(Context& context, Partition& partition, Offset leader_end);
void restart_log_at(Context& context, Partition& partition, Offset offset);

// It is no replica any more.
void delete_log(Context& context, Partition& partition);

struct Divergence {
  Offset offset;
  bool is_final = true;  // if not, the logs may part earlier still
};
// From where each of the two logs ends the latest epoch that it has, up to the one asked about.
[[nodiscard]] Divergence divergence_of(const EpochEnd& ours, const EpochEnd& leaders);

// What all of those come to. It reports what went.
void truncate(Context& context, Partition& partition, Offset offset, LogCut::Cause cause);

}  // namespace highwater::replication
