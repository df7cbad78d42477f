// The high watermark: the offset below which records are committed.
#pragma once

#include <optional>

#include "kafka/replication/partition.hpp"

namespace highwater::replication {

class ReplicaManager;

// How far a leader may raise its high watermark now.
[[nodiscard]] Offset next_high_watermark(const Leader& leader, const LeaderView& view);
// On a leader, after an append, a follower's fetch, or a change of its ISR.
void advance_high_watermark(Context& context, ReplicaManager& replicas, Partition& partition);
// In either role. A follower takes its leader's, as far as its own log goes.
void move_high_watermark(Context& context, Partition& partition, Offset offset);

// The answer to an acks=all write that ends at `end`, once there is one.
[[nodiscard]] std::optional<Error> check_replicated(const Partition& partition, Offset end);
// What a leader tells a client that asks for the latest offset, if it tells.
[[nodiscard]] std::optional<Offset> latest_offset(const Partition& partition);

}  // namespace highwater::replication
