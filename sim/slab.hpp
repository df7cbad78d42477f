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
    if (free_.empty()) {
      values_.emplace_back(std::forward<Value>(value));
      return static_cast<std::uint32_t>(values_.size() - 1);
    }
    const std::uint32_t slot = free_.back();
    free_.pop_back();
    values_[slot] = std::forward<Value>(value);
    return slot;
  }

  // The value stays as it is until the slot is used again.
  void free(std::uint32_t slot) { free_.push_back(slot); }

  T& operator[](std::uint32_t slot) { return values_[slot]; }
  const T& operator[](std::uint32_t slot) const { return values_[slot]; }

  // Slots are below this, freed ones included.
  [[nodiscard]] std::uint32_t extent() const { return static_cast<std::uint32_t>(values_.size()); }
  [[nodiscard]] std::size_t size() const { return values_.size() - free_.size(); }

 private:
  Storage values_;
  std::vector<std::uint32_t> free_;
};

}  // namespace highwater::sim
