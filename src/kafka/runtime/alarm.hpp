#pragma once

#include "kafka/runtime/context.hpp"

namespace highwater {

// A deadline that can be moved or cleared, on top of timers that cannot.
//
// Moving it later costs no event, so a timeout that is reset by every request fires once per
// timeout rather than once per request. Keep short and long deadlines on separate alarms.
class Alarm {
 public:
  void set(Context& context, Instant deadline, Tag tag) {
    deadline_ = deadline;
    if (deadline < timer_at_) {
      timer_at_ = deadline;
      context.set_timer(deadline, tag);
    }
  }

  void clear() { deadline_ = never; }
  [[nodiscard]] bool is_set() const { return deadline_ < never; }
  [[nodiscard]] Instant deadline() const { return deadline_; }

  // Call it when a timer with this alarm's tag fires. True, once, when the deadline has come.
  bool rings(Context& context, Tag tag) {
    if (context.now() < timer_at_) return false;  // a timer that an earlier one replaced
    timer_at_ = never;
    if (context.now() < deadline_) {
      set(context, deadline_, tag);
      return false;
    }
    clear();
    return true;
  }

 private:
  Instant deadline_ = never;
  Instant timer_at_ = never;
};

}  // namespace highwater
