// What a replica makes of a fetch that it is sent. Sessions, waiting and the response are
// broker/fetch_handler.cpp's.
#pragma once

#include <optional>

#include "kafka/replication/partition.hpp"

namespace highwater::replication {

class ReplicaManager;

inline constexpr LeaderEpoch undefined_epoch{-1};

// Why a fetch gets no records, if it does not.
struct FetchCheck {
  Error error = Error::none;
  std::optional<EpochEnd> diverging_epoch;
  bool shows_progress = false;  // its offset tells how much of this log the sender has

  [[nodiscard]] bool passed() const { return error == Error::none && !diverging_epoch; }
};

[[nodiscard]] FetchCheck check_fetch(const Partition& partition,
                                     const FetchRequest::Partition& fetch, bool from_replica);
// The answer to OffsetsForLeaderEpoch.
[[nodiscard]] std::optional<EpochEnd> end_of_epoch(const log::Log& log, LeaderEpoch epoch);

// On a leader, for a follower's fetch that shows its progress.
Error record_fetch(Context& context, ReplicaManager& replicas, Partition& partition,
                   const FetchRequest::Replica& replica, const FetchRequest::Partition& fetch);
// Whether the fetch is from a process that has since been replaced.
[[nodiscard]] bool is_from_old_process(const FetchRequest::Replica& replica,
                                       const MetadataImage& metadata);
// Whether more fetches at that offset would tell the leader only that the follower is still there.
// A broker may then skip them, provided that Leader::record_skipped_fetches hears of it before the
// partition changes or its ISR is checked.
[[nodiscard]] bool may_skip_fetches(const Partition& partition, BrokerId follower, Offset offset);

}  // namespace highwater::replication
