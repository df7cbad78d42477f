// How clients wait.
#pragma once

#include <algorithm>

#include "kafka/runtime/alarm.hpp"
#include "kafka/runtime/backoff.hpp"
#include "kafka/runtime/context.hpp"

namespace highwater::client {

// The Java client's clock counts milliseconds. No timeout or backoff here is shorter than one, so
// that a setting of zero cannot keep a client busy while no time passes.
inline constexpr Duration tick = 1ms;

[[nodiscard]] inline Instant from_now(const Context& context, Duration wait) {
  return context.now() + std::max(wait, tick);
}

[[nodiscard]] inline Instant after_backoff(Context& context, const Backoff& backoff,
                                           std::int64_t attempts) {
  return from_now(context, backoff.after(attempts, context.random()));
}

[[nodiscard]] inline Backoff retry_backoff(const ClientSettings& settings) {
  return {settings.retry_backoff, settings.retry_backoff_max};
}

// Rings at the earliest time asked for and then forgets the others: whoever still waits asks again.
class Wakeup {
 public:
  explicit Wakeup(Tag tag) : tag_(tag) {}

  void by(Context& context, Instant at) {
    at = std::max(at, context.now() + Duration{1});
    if (at < alarm_.deadline()) alarm_.set(context, at, tag_);
  }

  // Instead of any earlier time.
  void at(Context& context, Instant at) { alarm_.set(context, at, tag_); }

  // A timer that a pause has held is put off for a moment, because NetworkClient.poll reads what
  // has arrived before it looks for timeouts.
  bool rings(Context& context, const Input& input) {
    if (input.tag != tag_) return false;
    const bool late = input.was_held && alarm_.deadline() < context.now();
    if (!alarm_.rings(context, tag_)) return false;
    if (late) by(context, context.now());
    return !late;
  }

 private:
  Alarm alarm_;
  Tag tag_;
};

// The timers of Owner::client.
enum class Timer : std::uint8_t {
  next_record,
  max_block,
  linger,
  delivery,
  application,
  calls,
  group
};

[[nodiscard]] inline Wakeup wakeup_for(Timer timer) {
  return Wakeup{tag(Owner::client, timer)};
}

}  // namespace highwater::client
