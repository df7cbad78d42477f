#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>

#include "sim/units.hpp"

namespace highwater::sim {

// SplitMix64's finaliser: every bit of the input affects every bit of the output.
[[nodiscard]] constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

// Folds a value into a running hash. Order matters.
[[nodiscard]] constexpr std::uint64_t fold(std::uint64_t hash, std::uint64_t value) {
  return scramble(hash + 0x9e3779b97f4a7c15U + value);
}

[[nodiscard]] constexpr std::uint64_t fold(std::uint64_t hash, std::string_view text) {
  for (const char c : text) hash = fold(hash, static_cast<unsigned char>(c));
  return fold(hash, text.size());
}

// A probability in millionths.
struct Chance {
  static constexpr std::int32_t certain = 1'000'000;
  std::int32_t millionths = 0;
  auto operator<=>(const Chance&) const = default;
};

// A SplitMix64 stream. The standard distributions differ between libraries, so it has its own.
class Random {
 public:
  constexpr explicit Random(std::uint64_t seed = 0) : state_(seed) {}

  // An independent stream. Deriving one draws nothing from this one.
  [[nodiscard]] constexpr Random stream(std::string_view name) const {
    return Random{fold(state_, name)};
  }
  [[nodiscard]] constexpr Random stream(std::uint64_t key) const {
    return Random{fold(scramble(state_), key)};
  }

  constexpr std::uint64_t next() { return scramble(state_ += 0x9e3779b97f4a7c15U); }

  // Uniform in [0, bound); zero if that is empty.
  constexpr std::int64_t below(std::int64_t bound) {
    if (bound <= 0) return 0;
    return static_cast<std::int64_t>(next() % static_cast<std::uint64_t>(bound));
  }
  constexpr Duration below(Duration bound) { return Duration{below(bound.count())}; }

  // Uniform in [low, high].
  constexpr std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + below(high - low + 1);
  }
  constexpr Duration between(Duration low, Duration high) {
    return Duration{between(low.count(), high.count())};
  }

  constexpr bool happens(Chance chance) { return below(Chance::certain) < chance.millionths; }

  // A position in a container that is not empty.
  template <class Container>
  constexpr std::size_t index_in(const Container& container) {
    return static_cast<std::size_t>(below(std::ssize(container)));
  }

  template <class Container>
  constexpr void shuffle(Container& container) {
    for (std::int64_t last = std::ssize(container) - 1; last > 0; --last) {
      const auto other = static_cast<std::size_t>(between(0, last));
      std::swap(container[static_cast<std::size_t>(last)], container[other]);
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace highwater::sim
