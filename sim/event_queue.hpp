#pragma once

#include "sim/assert.hpp"
#include "sim/event_heap.hpp"
#include "sim/timing_wheel.hpp"

namespace highwater::sim {

// The clock and what is still to happen. Events of one instant leave in the order they came.
//
// Most events are messages, which fall due within the wheel's span. Timeouts wait in the heap.
template <class Event>
class EventQueue {
 public:
  [[nodiscard]] Instant now() const { return now_; }
  [[nodiscard]] Instant next_time() const {
    return std::min(soon_.next_time(), later_.next_time());
  }

  void schedule(Instant at, const Event& event) { place_for(at) = event; }

  // Takes the earliest event and moves the clock to it. Of two at one instant, the heap's came
  // first: it was scheduled from further away.
  Event pop() {
    now_ = next_time();
    return soon_.next_time() < later_.next_time() ? soon_.pop() : later_.pop();
  }

  // Lets time pass in which nothing is scheduled.
  void advance_to(Instant at) {
    HW_ASSERT(now_ <= at && at <= next_time());
    now_ = at;
  }

 private:
  // Apart from schedule(), so that its caller builds the event where it stays.
  Event& place_for(Instant at) {
    HW_ASSERT(at >= now_);
    return at - now_ < TimingWheel<Event>::span ? soon_.add(at) : later_.add(at);
  }

  Instant now_;
  EventHeap<Event> later_;
  TimingWheel<Event> soon_;
};

}  // namespace highwater::sim
