// The result fields that an expectation can check, declared once.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/quantity.hpp"
#include "scenario/expectation.hpp"

namespace highwater::scenario {

// What has fields. The first five are in the order of Subject's alternatives.
enum class Owner : std::uint8_t { partition, node, producer, consumer, mirror, run };

inline constexpr auto subject_names =
    std::to_array<std::string_view>({"partition", "node", "producer", "consumer", "mirror"});
inline constexpr auto node_states =
    std::to_array<std::string_view>({"starting", "running", "paused", "stopping", "down"});

struct FieldInfo {
  enum class Shape : std::uint8_t {
    number,
    milliseconds,
    broker,
    text,
    state,
    broker_list,
    broker_set,
    partition_set,
  };
  enum class Keys : std::uint8_t { none, brokers, errors, percentiles };

  std::string_view name;
  Field value;
  std::uint8_t owners = 0;  // bit N: the Owner whose number is N
  Shape shape = Shape::number;
  std::string_view meaning;
  Keys keys = Keys::none;
  bool nullable = false;
  bool needs_settling = false;

  [[nodiscard]] bool belongs_to(Owner owner) const { return ((owners >> raw(owner)) & 1U) != 0; }
  [[nodiscard]] bool is_list() const {
    return shape == Shape::broker_list || shape == Shape::broker_set ||
           shape == Shape::partition_set;
  }
  [[nodiscard]] bool is_text() const { return shape == Shape::text || shape == Shape::state; }
  [[nodiscard]] Unit unit() const {
    return shape == Shape::milliseconds ? Unit::milliseconds : Unit::count;
  }
};

[[nodiscard]] std::span<const FieldInfo> all_fields();
[[nodiscard]] const FieldInfo& info_of(Field field);
// Whether a step, or for Owner::run the scenario itself, can expect something of the field.
[[nodiscard]] bool is_checkable(const FieldInfo& field, Owner owner);
// Empty for brokers, whose ids depend on the scenario.
[[nodiscard]] std::vector<std::string_view> key_names(FieldInfo::Keys keys);

[[nodiscard]] inline Owner owner_of(const Subject& subject) {
  return static_cast<Owner>(subject.index());
}

}  // namespace highwater::scenario
