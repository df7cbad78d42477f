#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/assert.hpp"
#include "sim/slab.hpp"
#include "sim/units.hpp"

namespace highwater::sim {

// The clock and what is still to happen. Events of one instant leave in the order they came.
//
// A 4-ary heap of 16-byte keys: siblings share a cache line, one integer comparison orders two
// keys, and the events themselves never move. Most events are messages that fall due before any of
// the timers in the heap. Those few wait in a short sorted list in front of it, and never enter it.
template <class Event>
class EventQueue {
 public:
  [[nodiscard]] Instant now() const { return now_; }
  [[nodiscard]] Instant next_time() const {
    if (soon_count_ > 0) return time_of(soon_[soon_count_ - 1]);
    return heap_.empty() ? never : time_of(heap_[0]);
  }
  [[nodiscard]] std::size_t size() const { return heap_.size() + soon_count_; }

  void schedule(Instant at, const Event& event) {
    const std::uint32_t slot = events_.add(event);
    HW_ASSERT(at >= now_ && slot <= slot_mask);
    const Key key = Key{static_cast<std::uint64_t>(at.time_since_epoch().count())} << time_shift |
                    Key{sequence_++} << slot_bits | slot;
    if (heap_.empty() || key < heap_[0]) {
      add_soon(key);
    } else {
      push_heap(key);
    }
  }

  // Takes the earliest event and moves the clock to it.
  Event pop() {
    const Key top = soon_count_ > 0 ? soon_[--soon_count_] : pop_heap();
    now_ = time_of(top);
    const auto slot = static_cast<std::uint32_t>(top) & slot_mask;
    events_.free(slot);
    return events_[slot];
  }

  // Lets time pass in which nothing is scheduled.
  void advance_to(Instant at) {
    HW_ASSERT(now_ <= at && at <= next_time());
    now_ = at;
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

  void add_soon(Key key) {
    if (soon_count_ == soon_.size()) {
      for (const Key each : soon_) push_heap(each);
      push_heap(key);
      soon_count_ = 0;
      return;
    }
    std::size_t hole = soon_count_++;
    for (; hole > 0 && soon_[hole - 1] < key; --hole) soon_[hole] = soon_[hole - 1];
    soon_[hole] = key;
  }

  void push_heap(Key key) {
    heap_.emplace_back();
    sift_up(heap_.size() - 1, key);
  }

  Key pop_heap() {
    const Key top = heap_.front();
    const Key last = heap_.back();
    heap_.pop_back();
    if (!heap_.empty()) sift_down(last);
    return top;
  }

  void sift_up(std::size_t hole, Key key) {
    while (hole > 0 && key < heap_[(hole - 1) / 4]) {
      heap_[hole] = heap_[(hole - 1) / 4];
      hole = (hole - 1) / 4;
    }
    heap_[hole] = key;
  }

  // The key came from the bottom and most likely belongs there, so the hole goes all the way down
  // without a branch that depends on the data, and the key then climbs.
  void sift_down(Key key) {
    const std::size_t size = heap_.size();
    std::size_t hole = 0;
    for (std::size_t child = 1; child < size; child = 4 * hole + 1) {
      const std::size_t least = child + 4 <= size ? least_of_four(child) : least_from(child);
      heap_[hole] = heap_[least];
      hole = least;
    }
    sift_up(hole, key);
  }

  [[nodiscard]] std::size_t least_of_four(std::size_t first) const {
    const std::size_t left = first + static_cast<std::size_t>(heap_[first + 1] < heap_[first]);
    const std::size_t right =
        first + 2 + static_cast<std::size_t>(heap_[first + 3] < heap_[first + 2]);
    return left + (right - left) * static_cast<std::size_t>(heap_[right] < heap_[left]);
  }

  [[nodiscard]] std::size_t least_from(std::size_t first) const {
    std::size_t least = first;
    for (std::size_t other = first + 1; other < heap_.size(); ++other) {
      if (heap_[other] < heap_[least]) least = other;
    }
    return least;
  }

  // Latest first. Invariant: each is earlier than all of the heap.
  std::array<Key, 16> soon_{};
  std::size_t soon_count_ = 0;
  std::vector<Key> heap_;
  Slab<Event> events_;
  Instant now_;
  std::uint64_t sequence_ = 0;
};

}  // namespace highwater::sim
