// The steps of replication that Kafka has not always taken in the same way.
//
// Each is the function of that name in replication/. This folder may put an earlier one in its
// place, once, when a broker starts. One of today's that calls another calls it directly, and is
// replaced along with it.
#pragma once

#include "kafka/replication/appends.hpp"
#include "kafka/replication/fetches.hpp"
#include "kafka/replication/high_watermark.hpp"
#include "kafka/replication/isr.hpp"
#include "kafka/replication/isr_changes.hpp"
#include "kafka/replication/roles.hpp"
#include "kafka/replication/truncation.hpp"

namespace highwater::replication {

struct Algorithms {
  // roles.cpp
  decltype(&replication::begin_epoch) begin_epoch = replication::begin_epoch;
  decltype(&replication::restarts_following) restarts_following = replication::restarts_following;
  decltype(&replication::begin_following) begin_following = replication::begin_following;
  decltype(&replication::last_fetched_epoch) last_fetched_epoch = replication::last_fetched_epoch;

  // appends.cpp
  decltype(&replication::part_to_append) part_to_append = replication::part_to_append;

  // fetches.cpp
  decltype(&replication::check_fetch) check_fetch = replication::check_fetch;
  decltype(&replication::end_of_epoch) end_of_epoch = replication::end_of_epoch;
  decltype(&replication::is_from_old_process) is_from_old_process =
      replication::is_from_old_process;

  // high_watermark.cpp
  decltype(&replication::next_high_watermark) next_high_watermark =
      replication::next_high_watermark;
  decltype(&replication::latest_offset) latest_offset = replication::latest_offset;

  // isr.cpp
  decltype(&replication::caught_up_at) caught_up_at = replication::caught_up_at;
  decltype(&replication::lag_of) lag_of = replication::lag_of;
  decltype(&replication::isr_check_interval) isr_check_interval = replication::isr_check_interval;
  decltype(&replication::may_join_isr) may_join_isr = replication::may_join_isr;
  decltype(&replication::effective_min_isr) effective_min_isr = replication::effective_min_isr;

  // isr_changes.cpp
  decltype(&replication::take_isr_answer) take_isr_answer = replication::take_isr_answer;

  // truncation.cpp
  decltype(&replication::truncate_to_leader_end) truncate_to_leader_end =
      replication::truncate_to_leader_end;
};

}  // namespace highwater::replication
