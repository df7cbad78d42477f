#include "sim/lateness.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace highwater::sim {
namespace {

// To wake takes less than to handle a message, and to send one takes less code than to serve it.
constexpr int wakings_per_message = 8;
constexpr int sendings_per_serving = 4;
// Every other period has a pause, of one of this many sizes, each half the one before.
constexpr Duration pause_period = std::chrono::seconds{1};
constexpr std::int64_t pause_sizes = 6;
constexpr unsigned most_doublings = 4;

}  // namespace

Lateness::Lateness(const LatenessSpec& spec, Random random)
    : spec_(spec),
      is_punctual_(spec == LatenessSpec{}),
      random_(random),
      pause_key_(random_.next()) {
  start_cold();
}

Instant Lateness::timer_delayed(Instant now, Instant due, Tag tag) {
  return delayed(due, spec_.usual / wakings_per_message,
                 std::exchange(timer_set_at_[tag.owner % owners], now));
}

[[gnu::flatten]] Instant Lateness::message_delayed(Instant due, MessageKind kind) {
  return delayed(when_warm(due, kind, spec_.first_use / sendings_per_serving), spec_.usual,
                 std::exchange(sent_at_[raw(kind)], due));
}

// A busy thread need not be woken, and its code is hot. So lateness does not limit throughput.
Instant Lateness::delayed(Instant due, Duration median, Instant last_use) {
  const Duration idle = std::max(due - last_use, Duration{});
  return after_pause(due + std::min(draw(median), idle / 2));
}

// While one thread loads the code, those that need it wait, and then go on together.
Instant Lateness::when_warm(Instant due, MessageKind kind, Duration median) {
  Instant& warm_at = warm_at_[raw(kind)];
  if (warm_at == never) warm_at = due + draw(median);
  return std::max(due, warm_at);
}

// A long tail: one in four is doubled, one in four of those again, and so on.
Duration Lateness::draw(Duration median) {
  constexpr unsigned half = 32;
  const std::uint64_t bits = random_.next();
  const auto doublings =
      std::min(static_cast<unsigned>(std::countr_zero(bits)) / 2, most_doublings);
  const auto thousandths = static_cast<std::int64_t>((bits >> half) * 1700 >> half << doublings);
  return median * thousandths / 1000;
}

// Pauses follow from the time alone, so that a timer which is set long before still meets one.
Instant Lateness::after_pause(Instant at) {
  const std::int64_t period = at.time_since_epoch() / pause_period;
  Pause& pause = pauses_[static_cast<std::size_t>(period) % pauses_.size()];
  if (pause.period != period) [[unlikely]]
    pause = pause_in(period);
  return pause.begins <= at && at < pause.ends ? pause.ends : at;
}

[[gnu::noinline]] Lateness::Pause Lateness::pause_in(std::int64_t period) const {
  const std::uint64_t bits = fold(pause_key_, static_cast<std::uint64_t>(period));
  if (bits % 2 == 0) return {period};
  Random random{bits};
  const Instant begins = Instant{period * pause_period} + random.below(pause_period);
  return {period, begins, begins + spec_.pause / (1 << random.below(pause_sizes))};
}

}  // namespace highwater::sim
