// A mirror is many clients in one process. Each has a lane, by which its inputs find it.
#pragma once

#include "kafka/client/timing.hpp"

namespace highwater::mirror {

enum class Role : std::uint8_t {
  own_timers,
  worker,
  source_writer,
  target_writer,
  source_topics,
  target_topics,
  offsets_reader,
  syncs_reader,
  checkpoints_reader,
  source_groups,
  source_offsets,
  target_offsets,
  first_task,  // its consumer, then its producer, then those of the next
};

[[nodiscard]] inline Lane lane_of(Role role, SiteId site) {
  return {sim::LaneId{raw(role)}, site};
}

// A client, and the lane on which it lives.
template <class Client>
struct OnLane {
  Lane lane;
  Client client;

  // Passes on an input if it is this client's.
  void handle(Context& context, const Input& input) {
    if (input.tag.lane != lane.number) return;
    Input own = input;
    own.tag.lane = {};
    Context here = context.on(lane);
    client.handle(here, own);
  }
  void hang_up(Context& context) { client.hang_up(context); }
};

// The process has one timer of its own, and each of its parts says when it needs it next.
class Clock {
 public:
  void handle(Context& context, const Input& input) { wakeup_.rings(context, input); }
  [[nodiscard]] bool has_come(Context& context, Instant at) {
    if (at > context.now()) wakeup_.by(context, at);
    return at <= context.now();
  }

 private:
  client::Wakeup wakeup_ = wakeup_for(client::Timer::application);
};

// A job that is done at a fixed rate.
class Schedule {
 public:
  // One that has long been running is anywhere in its cycle, unless its machine is punctual.
  Schedule(Context& context, Duration interval, bool is_established) : interval_(interval) {
    const bool is_midway = is_established && interval < forever && !context.is_punctual();
    next_ = std::min(
        context.now() + (is_midway ? context.random().between(1us, interval) : interval), never);
  }

  // True once for each time that it has come, and once for all those that were missed.
  bool is_due(Context& context, Clock& clock) {
    if (!clock.has_come(context, next_)) return false;
    next_ += interval_ * ((context.now() - next_) / interval_ + 1);
    std::ignore = clock.has_come(context, next_);
    return true;
  }

 private:
  Duration interval_;
  Instant next_;
};

}  // namespace highwater::mirror
