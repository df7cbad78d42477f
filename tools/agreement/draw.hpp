#pragma once

#include "scenario/scenario.hpp"

namespace highwater::agreement {

// What the fuzzer would play for this seed, with only the faults that real Kafka can be given, at
// whole seconds. Of `base` it keeps the release and the mode.
[[nodiscard]] scenario::Scenario draw_coarse(std::uint64_t seed, const scenario::Scenario& base,
                                             std::optional<bool> has_group);

}  // namespace highwater::agreement
