#pragma once

#include "scenario/scenario.hpp"

namespace highwater::agreement {

// What a drawn scenario has, besides the faults of machines and links that all have.
enum class Subject : std::uint8_t { faults, operations, life_cycle, transactions, mirrors };

struct Wish {
  Subject subject = Subject::faults;
  std::optional<bool> has_group;
  int passed_over = 0;  // the seed's first scenarios, which the harness has refused
};

// What the fuzzer would play for this seed, with only the steps that real Kafka can be given, at
// whole seconds. Of `base` it keeps the release and the mode.
[[nodiscard]] scenario::Scenario draw_coarse(std::uint64_t seed, const scenario::Scenario& base,
                                             const Wish& wish);

}  // namespace highwater::agreement
