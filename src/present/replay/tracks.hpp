#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "kafka/protocol/ids.hpp"

namespace highwater::replay {

// A value over time: each frame holds until the next.
template <class Value>
struct Frame {
  Instant at;
  Value value;
};

template <class Value>
using Track = std::vector<Frame<Value>>;

// Whether two moments fall in the same slice, when time is cut into slices of `grain`.
[[nodiscard]] inline bool share_a_slice(Instant one, Instant other, Duration grain) {
  return one.time_since_epoch() / grain == other.time_since_epoch() / grain;
}

inline constexpr Duration finest_grain = 1us;

[[nodiscard]] inline Duration coarser(Duration grain) {
  return std::max<Duration>(grain * 2, 1ms);
}

// Tracks that share a budget of frames. Whenever it is spent, the slices of time double in length,
// and each keeps only its last frame. So a frame is never wrong, though it may come late. At its
// exact moments, which must be in order and outlive it, a track is never late.
template <class Value>
class Tracks {
 public:
  explicit Tracks(std::size_t budget) : budget_(budget) {}

  [[nodiscard]] const Track<Value>& operator[](std::size_t index) const { return tracks_[index]; }
  [[nodiscard]] Duration grain() const { return grain_; }

  // Returns the index of the new track.
  std::size_t add(std::span<const Instant> exact = {}) {
    tracks_.emplace_back();
    exact_.push_back(exact);
    exact_count_ += exact.size();
    return tracks_.size() - 1;
  }

  void set(std::size_t index, Instant at, Value value) {
    const Track<Value>& track = tracks_[index];
    if (!track.empty() && track.back().value == value) return;
    put(index, {at, std::move(value)});
    // Each track keeps its first frame and its last, whatever the budget.
    while (size_ > std::max(budget_, 4 * tracks_.size()) + exact_count_) coarsen();
  }

 private:
  [[nodiscard]] bool is_exact_within(std::size_t index, Instant from, Instant until) const {
    const auto moment = std::ranges::lower_bound(exact_[index], from);
    return moment != exact_[index].end() && *moment < until;
  }

  void put(std::size_t index, Frame<Value> frame) {
    Track<Value>& track = tracks_[index];
    if (track.size() > 1 && share_a_slice(track.back().at, frame.at, grain_) &&
        !is_exact_within(index, track.back().at, frame.at)) {
      track.back() = std::move(frame);
    } else {
      track.push_back(std::move(frame));
      ++size_;
    }
  }

  void coarsen() {
    grain_ = coarser(grain_);
    size_ = 0;
    for (std::size_t index = 0; index < tracks_.size(); ++index) {
      for (Frame<Value>& frame : std::exchange(tracks_[index], {})) put(index, std::move(frame));
    }
  }

  std::vector<Track<Value>> tracks_;
  std::vector<std::span<const Instant>> exact_;
  std::size_t exact_count_ = 0;
  std::size_t budget_;
  std::size_t size_ = 0;
  Duration grain_ = finest_grain;
};

}  // namespace highwater::replay
