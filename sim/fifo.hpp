#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace highwater::sim {

// A queue in one contiguous block. Unlike std::deque it allocates nothing while empty or in a
// steady state, and so is cheap to copy by the thousand.
template <class T>
class Fifo {
 public:
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::size_t size() const { return size_; }

  T& operator[](std::size_t index) { return items_[head_ + index]; }
  const T& operator[](std::size_t index) const { return items_[head_ + index]; }
  T& front() { return items_[head_]; }
  [[nodiscard]] const T& front() const { return items_[head_]; }
  T& back() { return items_.back(); }
  [[nodiscard]] const T& back() const { return items_.back(); }

  auto begin() { return items_.begin() + static_cast<std::ptrdiff_t>(head_); }
  [[nodiscard]] auto begin() const { return items_.begin() + static_cast<std::ptrdiff_t>(head_); }
  auto end() { return items_.end(); }
  [[nodiscard]] auto end() const { return items_.end(); }

  void push_back(const T& item) {
    items_.push_back(item);
    ++size_;
  }
  void push_back(T&& item) {
    items_.push_back(std::move(item));
    ++size_;
  }
  template <class... Arguments>
  void emplace_back(Arguments&&... arguments) {
    items_.emplace_back(std::forward<Arguments>(arguments)...);
    ++size_;
  }
  void pop_back() {
    items_.pop_back();
    --size_;
  }

  T pop_front() {
    T item = std::move(front());
    drop_front();
    return item;
  }
  void drop_front() {
    ++head_;
    --size_;
    if (empty()) {
      clear();
    } else if (head_ >= 16 && head_ >= size_) {
      close_gap();
    }
  }

  void clear() {
    items_.clear();
    head_ = size_ = 0;
  }

 private:
  [[gnu::noinline]] void close_gap() {
    items_.erase(items_.begin(), begin());
    head_ = 0;
  }

  std::vector<T> items_;
  std::size_t head_ = 0;
  std::size_t size_ = 0;
};

}  // namespace highwater::sim
