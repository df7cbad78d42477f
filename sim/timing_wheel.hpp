#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "sim/units.hpp"

namespace highwater::sim {

// The events of the next few milliseconds, in a bucket for each microsecond. Adding and taking cost
// the same however many there are. Events of one instant leave in the order they came.
template <class Event>
class TimingWheel {
 public:
  // All its events must lie within this of each other.
  static constexpr Duration span{64 * 64};

  [[nodiscard]] Instant next_time() const { return next_time_; }

  // Returns the place for the event, which is valid until the next call.
  Event& add(Instant at) {
    const std::uint32_t added = allocate();
    const std::uint32_t bucket = bucket_of(at);
    if ((occupied_[bucket / 64] & bit(bucket)) != 0) {
      entries_[added].next = std::exchange(entries_[last_[bucket]].next, added);
    } else {
      entries_[added].next = added;
      occupied_[bucket / 64] |= bit(bucket);
      occupied_words_ |= bit(bucket / 64);
      next_time_ = std::min(next_time_, at);
    }
    last_[bucket] = added;
    return entries_[added].event;
  }

  // The event is valid until the next call.
  const Event& pop() {
    const std::uint32_t bucket = bucket_of(next_time_);
    const std::uint32_t last = last_[bucket];
    const std::uint32_t first = entries_[last].next;
    entries_[last].next = entries_[first].next;
    entries_[first].next = std::exchange(first_free_, first);
    if (first == last) vacate(bucket);
    return entries_[first].event;
  }

 private:
  static constexpr auto bucket_count = static_cast<std::uint32_t>(span.count());
  static constexpr std::uint32_t no_entry = ~0U;

  // A bucket's entries form a ring, so that its last leads to its first. Free ones form a list.
  struct Entry {
    Event event{};
    std::uint32_t next = no_entry;
  };

  static std::uint32_t bucket_of(Instant at) {
    return static_cast<std::uint32_t>(at.time_since_epoch().count()) % bucket_count;
  }
  static std::uint64_t bit(std::uint32_t number) { return std::uint64_t{1} << number % 64; }
  static std::uint32_t lowest_bit(std::uint64_t word) {
    return static_cast<std::uint32_t>(std::countr_zero(word));
  }

  std::uint32_t allocate() {
    if (first_free_ == no_entry) grow();
    return std::exchange(first_free_, entries_[first_free_].next);
  }

  [[gnu::noinline]] void grow() {
    first_free_ = static_cast<std::uint32_t>(entries_.size());
    entries_.emplace_back();
  }

  void vacate(std::uint32_t bucket) {
    std::uint64_t& word = occupied_[bucket / 64];
    word &= ~bit(bucket);
    occupied_words_ &= ~(word == 0 ? bit(bucket / 64) : 0);
    next_time_ = occupied_words_ == 0
                     ? never
                     : next_time_ + Duration{(occupied_after(bucket) - bucket) % bucket_count};
  }

  // Going round the wheel.
  [[nodiscard]] std::uint32_t occupied_after(std::uint32_t bucket) const {
    const std::uint64_t in_same_word = occupied_[bucket / 64] >> bucket % 64;
    if (in_same_word != 0) return bucket + lowest_bit(in_same_word);
    const std::uint32_t from = bucket / 64 + 1;
    const std::uint32_t word =
        (from + lowest_bit(std::rotr(occupied_words_, static_cast<int>(from)))) % 64;
    return word * 64 + lowest_bit(occupied_[word]);
  }

  Instant next_time_ = never;
  std::uint32_t first_free_ = no_entry;
  std::vector<Entry> entries_;
  std::uint64_t occupied_words_ = 0;                         // a bit for each word below
  std::array<std::uint64_t, bucket_count / 64> occupied_{};  // a bit for each bucket
  std::array<std::uint32_t, bucket_count> last_{};           // of those that are occupied
};

}  // namespace highwater::sim
