#pragma once

#include <cstdint>
#include <vector>

#include "kafka/protocol/ids.hpp"

namespace highwater::client {

// A client's own number for a partition, counted in the order it heard of them, so that its tables
// are as long as its topics and not as the cluster's.
enum class Slot : std::uint32_t {};

template <class T>
class BySlot {
 public:
  T& operator[](Slot slot) { return values_[raw(slot)]; }
  const T& operator[](Slot slot) const { return values_[raw(slot)]; }

  // Makes room for it if need be.
  T& at(Slot slot) {
    if (raw(slot) >= values_.size()) values_.resize(std::size_t{raw(slot)} + 1);
    return values_[raw(slot)];
  }

  [[nodiscard]] Slot end_slot() const { return static_cast<Slot>(values_.size()); }
  [[nodiscard]] auto begin() const { return values_.begin(); }
  [[nodiscard]] auto end() const { return values_.end(); }

 private:
  std::vector<T> values_;
};

}  // namespace highwater::client
