#pragma once

#include <cstdint>
#include <vector>

#include "sim/assert.hpp"
#include "sim/slab.hpp"
#include "sim/units.hpp"

namespace highwater::sim {

// Events at any time. Those of one instant leave in the order they came.
//
// A 4-ary heap of 16-byte keys: siblings share a cache line, one integer comparison orders two
// keys, and the events themselves never move.
template <class Event>
class EventHeap {
 public:
  [[nodiscard]] Instant next_time() const { return next_time_; }

  // Returns the place for the event, which is valid until the next call.
  [[gnu::noinline]] Event& add(Instant at) {
    const std::uint32_t slot = events_.add(Event{});
    HW_ASSERT(slot <= slot_mask);
    keys_.emplace_back();
    sift_up(keys_.size() - 1,
            Key{static_cast<std::uint64_t>(at.time_since_epoch().count())} << time_shift |
                Key{sequence_++} << slot_bits | slot);
    next_time_ = std::min(next_time_, at);
    return events_[slot];
  }

  // The event is valid until the next call.
  [[gnu::noinline]] const Event& pop() {
    const auto slot = static_cast<std::uint32_t>(keys_.front()) & slot_mask;
    const Key last = keys_.back();
    keys_.pop_back();
    if (!keys_.empty()) sift_down(last);
    next_time_ = keys_.empty() ? never : time_of(keys_.front());
    events_.free(slot);
    return events_[slot];
  }

 private:
  // From the top: 54 bits of time, 48 of sequence number, 26 of slot.
  __extension__ using Key = unsigned __int128;
  static constexpr unsigned time_shift = 74;
  static constexpr unsigned slot_bits = 26;
  static constexpr std::uint32_t slot_mask = (1U << slot_bits) - 1;

  static Instant time_of(Key key) {
    return Instant{Duration{static_cast<std::int64_t>(key >> time_shift)}};
  }

  void sift_up(std::size_t hole, Key key) {
    while (hole > 0 && key < keys_[(hole - 1) / 4]) {
      keys_[hole] = keys_[(hole - 1) / 4];
      hole = (hole - 1) / 4;
    }
    keys_[hole] = key;
  }

  // The key came from the bottom and most likely belongs there, so the hole goes all the way down
  // without a branch that depends on the data, and the key then climbs.
  void sift_down(Key key) {
    const std::size_t size = keys_.size();
    std::size_t hole = 0;
    for (std::size_t child = 1; child < size; child = 4 * hole + 1) {
      const std::size_t least = child + 4 <= size ? least_of_four(child) : least_from(child);
      keys_[hole] = keys_[least];
      hole = least;
    }
    sift_up(hole, key);
  }

  [[nodiscard]] std::size_t least_of_four(std::size_t first) const {
    const std::size_t left = first + static_cast<std::size_t>(keys_[first + 1] < keys_[first]);
    const std::size_t right =
        first + 2 + static_cast<std::size_t>(keys_[first + 3] < keys_[first + 2]);
    return left + (right - left) * static_cast<std::size_t>(keys_[right] < keys_[left]);
  }

  [[nodiscard]] std::size_t least_from(std::size_t first) const {
    std::size_t least = first;
    for (std::size_t other = first + 1; other < keys_.size(); ++other) {
      if (keys_[other] < keys_[least]) least = other;
    }
    return least;
  }

  Instant next_time_ = never;
  std::vector<Key> keys_;
  Slab<Event> events_;
  std::uint64_t sequence_ = 0;
};

}  // namespace highwater::sim
