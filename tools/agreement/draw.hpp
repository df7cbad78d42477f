#pragma once

#include "scenario/scenario.hpp"

namespace highwater::agreement {

// The cluster and faults that the fuzzer draws from a seed, with only what real Kafka can be put
// through, and with times that it can keep to.
[[nodiscard]] scenario::Scenario draw_coarse(std::uint64_t seed);

}  // namespace highwater::agreement
