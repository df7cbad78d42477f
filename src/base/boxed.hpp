#pragma once

#include <memory>
#include <utility>
#include <variant>

namespace highwater {

// A value that is kept on the heap, so that what holds it stays small. A copy is a copy of the
// value. One that has been moved from can only be assigned to.
template <class T>
class Boxed {
 public:
  template <class... Arguments>
  explicit Boxed(std::in_place_t /*with*/, Arguments&&... arguments)
      : value_(std::make_unique<T>(std::forward<Arguments>(arguments)...)) {}
  Boxed(const Boxed& other) : Boxed(std::in_place, *other) {}
  Boxed(Boxed&& other) noexcept = default;
  Boxed& operator=(const Boxed& other) {
    *this = Boxed{other};
    return *this;
  }
  Boxed& operator=(Boxed&& other) noexcept = default;
  ~Boxed() = default;

  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }

 private:
  std::unique_ptr<T> value_;
};

// One of these, in no more room than it needs itself.
template <class First, class... Others>
class BoxedVariant {
 public:
  template <class T, class... Arguments>
  T& emplace(Arguments&&... arguments) {
    return *box_.template emplace<Boxed<T>>(std::in_place, std::forward<Arguments>(arguments)...);
  }

  // Null if it is another.
  template <class T>
  T* get_if() {
    auto* box = std::get_if<Boxed<T>>(&box_);
    return box != nullptr ? &**box : nullptr;
  }
  template <class T>
  [[nodiscard]] const T* get_if() const {
    const auto* box = std::get_if<Boxed<T>>(&box_);
    return box != nullptr ? &**box : nullptr;
  }

  void visit(auto visitor) {
    std::visit([&](auto& box) { visitor(*box); }, box_);
  }

 private:
  std::variant<Boxed<First>, Boxed<Others>...> box_{std::in_place_index<0>, std::in_place};
};

}  // namespace highwater
