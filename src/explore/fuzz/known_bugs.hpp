// Where the fuzzer does not go. Kafka 4.4 has bugs that it would walk into within seconds, and that
// would then hide all else (docs/verdicts.md). Each is named by the scenario that replays it.
#pragma once

#include <cstdint>

#include "run/cluster.hpp"

namespace highwater::explore {

// reassignment-back-never-ends, removed-replica-stays-eligible
[[nodiscard]] bool is_unsafe_to_reassign(const cluster::Cluster& cluster, PartitionId partition);
// removed-replica-stays-eligible
[[nodiscard]] bool is_unsafe_to_stop_uncleanly(const cluster::Cluster& cluster);
// cancellation-leaves-one-copy. A completion does not ask about min ISR either.
[[nodiscard]] bool is_unsafe_to_keep_only(const cluster::Cluster& cluster, PartitionId partition,
                                          std::int64_t replicas);
// min-isr-of-partition-zero
[[nodiscard]] bool is_unsafe_to_resize(const cluster::Cluster& cluster, TopicId topic);
// min-isr-change-strands-partition
[[nodiscard]] bool is_unsafe_to_alter_min_isr(const cluster::Cluster& cluster);
// static-leader-misses-partition
[[nodiscard]] bool is_unsafe_to_grow(const cluster::Cluster& cluster);
// unregistered-coordinator: the shortest safe session of a group's member.
[[nodiscard]] Duration safe_member_session(const scenario::Scenario& scenario);

}  // namespace highwater::explore
