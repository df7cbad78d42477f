#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace highwater::sim {

// Values addressed by a small slot number that stays valid until it is freed.
template <class T, class Storage = std::vector<T>>
class Slab {
 public:
  template <class Value>
  std::uint32_t add(Value&& value) {
    ++size_;
    if (first_free_ == no_slot) return append(std::forward<Value>(value));
    const std::uint32_t slot = std::exchange(first_free_, next_free_[first_free_]);
    values_[slot] = std::forward<Value>(value);
    return slot;
  }

  // The value stays as it is until the slot is used again.
  void free(std::uint32_t slot) {
    next_free_[slot] = std::exchange(first_free_, slot);
    --size_;
  }

  T& operator[](std::uint32_t slot) { return values_[slot]; }
  const T& operator[](std::uint32_t slot) const { return values_[slot]; }

  // Slots are below this, freed ones included.
  [[nodiscard]] std::uint32_t extent() const {
    return static_cast<std::uint32_t>(next_free_.size());
  }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  static constexpr std::uint32_t no_slot = ~0U;

  template <class Value>
  [[gnu::noinline]] std::uint32_t append(Value&& value) {
    values_.emplace_back(std::forward<Value>(value));
    next_free_.emplace_back();
    return extent() - 1;
  }

  Storage values_;
  std::vector<std::uint32_t> next_free_;  // by slot: the free ones form a list, the latest first
  std::uint32_t first_free_ = no_slot;
  std::uint32_t size_ = 0;
};

}  // namespace highwater::sim
