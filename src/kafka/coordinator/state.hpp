#pragma once

#include <cstdint>

namespace highwater::group {

// The two in the middle are a classic group's, and the last two those of KIP-848.
enum class State : std::uint8_t {
  empty,
  stable,
  preparing_rebalance,
  completing_rebalance,
  assigning,
  reconciling,
};

}  // namespace highwater::group
