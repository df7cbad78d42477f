#include "apps/workload.hpp"

#include <algorithm>
#include <utility>

namespace highwater::apps {
namespace {

// A count of records times a million seconds in microseconds does not fit in 64 bits.
__extension__ using Wide = __int128;

constexpr std::int64_t million_seconds = 1'000'000'000'000;
constexpr std::int64_t one_a_millisecond = million_seconds / 1000;

}  // namespace

Demand::Demand(const Workload& workload, RateProgress progress)
    : rate_(workload.records_per_million_seconds),
      from_(workload.from),
      until_(workload.until),
      cap_(workload.records),
      grain_(rate_ > one_a_millisecond ? 1ms : 1us),
      end_(count_within(until_ - from_)),
      progress_(progress) {}

// How many records have their exact time less than `span` after the first.
std::int64_t Demand::count_within(Duration span) const {
  if (span <= Duration{}) return 0;
  const Wide count = (Wide{span.count()} * rate_ + million_seconds - 1) / million_seconds;
  return static_cast<std::int64_t>(std::min(count, Wide{unlimited}));
}

std::int64_t Demand::count_due_by(Instant at) const {
  if (at < from_) return 0;
  const Duration elapsed = at - from_;
  return std::min(count_within(elapsed - elapsed % grain_ + grain_), end_);
}

void Demand::find_next() {
  next_at_ = never;
  if (progress_.next >= end_ || progress_.offered >= cap_) return;
  const Duration exact{static_cast<std::int64_t>(Wide{progress_.next} * million_seconds / rate_)};
  next_at_ = from_ + exact - exact % grain_;
}

void Demand::start(Instant now) {
  progress_.next = std::max(progress_.next, count_due_by(now - 1us));
  find_next();
}

void Demand::add(Instant now, std::int64_t count, std::optional<PartitionId> partition) {
  if (count > 0) extras_.push_back({count, partition, now});
}

void Demand::stop() {
  end_ = 0;
  next_at_ = never;
  extras_.clear();
}

Demand::Run Demand::due(Instant now) const {
  const Instant horizon = extras_.empty() ? now : extras_.front().due_at;
  if (next_due_at(now) <= horizon) {
    return {.count = std::min(count_due_by(next_at_) - progress_.next, cap_ - progress_.offered),
            .due_at = next_at_,
            .from_rate = true};
  }
  return extras_.empty() ? Run{} : extras_.front();
}

std::int64_t Demand::drop_backlog(Instant now) {
  std::int64_t count = std::clamp<std::int64_t>(count_due_by(now - 1us) - progress_.next, 0,
                                                cap_ - progress_.offered);
  take({.from_rate = true}, count);
  for (const Run& extra : std::exchange(extras_, {})) count += extra.count;
  return count;
}

void Demand::take(const Run& run, std::int64_t count) {
  if (run.from_rate) {
    progress_.next += count;
    progress_.offered += count;
    find_next();
    return;
  }
  extras_.front().count -= count;
  if (extras_.front().count == 0) extras_.pop_front();
}

}  // namespace highwater::apps
