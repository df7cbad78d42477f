#pragma once

#include <optional>

#include "kafka/log/log.hpp"
#include "kafka/replication/leadership.hpp"

namespace highwater::broker {

inline constexpr LeaderEpoch undefined_epoch{-1};

// Why a fetch gets no records, if it does not.
struct FetchCheck {
  Error error = Error::none;
  std::optional<EpochEnd> diverging_epoch;

  [[nodiscard]] bool passed() const { return error == Error::none && !diverging_epoch; }
};

// This broker's replica of one partition: its log, and the role it believes it has.
struct Partition {
  PartitionId id{};
  TopicPartition place;
  log::Log log;
  std::optional<BrokerId> leader;
  std::optional<LeaderEpoch> leader_epoch;  // none until it has a role
  PartitionEpoch partition_epoch{};
  Instant first_role_at;
  std::optional<Leadership> leadership;  // while it leads
  bool removed = false;                  // it is no replica any more, and this only keeps its slot
  bool has_readers = false;              // a consumer has fetched from it as a follower
  bool leader_throttled = false;
  bool follower_throttled = false;
  // As a follower, it had reached the high watermark in its last answer from this epoch's leader.
  std::optional<LeaderEpoch> caught_up_in;
  std::int64_t fetch_lag = 0;  // how far short of it that answer left it

  // Whether this replica leads, in the epoch that the request names if it names one (KIP-320).
  [[nodiscard]] Error check_leader(std::optional<LeaderEpoch> current_leader_epoch) const;
  [[nodiscard]] FetchCheck check_fetch(const FetchRequest::Partition& fetch, bool from_replica,
                                       const Rules& rules) const;
  [[nodiscard]] std::optional<EpochEnd> end_of(LeaderEpoch epoch, const Rules& rules) const;
  // Before KIP-320, a follower whose leader stays goes on fetching, and does not truncate.
  [[nodiscard]] bool misses_nothing_by(const PartitionState& state, const Rules& rules) const;
  // Before KAFKA-7897, a follower with the old format asked its leader even with no epoch to name,
  // and went by its high watermark only once that had no answer.
  [[nodiscard]] bool asks_without_epoch() const {
    return log.settings().has_old_format() && !log.settings().rules.old_format_drops_epochs;
  }
  // The answer to an acks=all write that ends at `end`, once there is one.
  [[nodiscard]] std::optional<Error> check_replicated(Offset end) const;

  // Each reports what it does.
  void move_high_watermark(Context& context, Offset offset);
  void raise_log_start(Context& context, Offset offset);
  void truncate_to(Context& context, Offset offset, LogCut::Cause cause);
  void truncate_to_high_watermark(Context& context);
  void restart_log_at(Context& context, Offset offset);
  void delete_log(Context& context);
  // Truncates to where the leader's answer shows the two logs to part, or as near as it shows.
  // Returns whether that is all.
  bool truncate_diverging(Context& context, const EpochEnd& leaders, const Rules& rules);
};

}  // namespace highwater::broker
