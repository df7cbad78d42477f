// Who is in sync: the rules by which a leader keeps, drops and adds followers. isr_changes.cpp acts
// on them.
#pragma once

#include "kafka/config/settings.hpp"
#include "kafka/replication/leader.hpp"

namespace highwater::replication {

// The limit that a follower is beyond. Only history/ counts messages.
enum class Lag : std::uint8_t { none, in_time, in_messages };

// When a follower that now fetches at `offset` last had all that the leader had.
[[nodiscard]] Instant caught_up_at(const FollowerProgress& follower, Offset offset,
                                   const LeaderView& view);
[[nodiscard]] Lag lag_of(const FollowerProgress& follower, const LeaderView& view);
// How often a leader looks for followers that lag.
[[nodiscard]] Duration isr_check_interval(const ServerSettings& settings);

// Whether the controller would let it in, for all that this broker knows.
[[nodiscard]] bool is_isr_eligible(const FollowerProgress& follower, const LeaderView& view);
[[nodiscard]] bool may_join_isr(const Leader& leader, const FollowerProgress& follower,
                                const LeaderView& view);

[[nodiscard]] std::int32_t effective_min_isr(std::int32_t min_insync_replicas,
                                             std::int32_t replicas);

}  // namespace highwater::replication
