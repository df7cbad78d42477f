// How a drawn cluster gets its settings.
#pragma once

#include <string>

#include "explore/fuzz/dice.hpp"
#include "scenario/scenario.hpp"

namespace highwater::explore {

inline void set(Config& config, const char* key, std::int64_t value) {
  config.push_back({key, std::to_string(value)});
}

// Leaves the key at Kafka's default, or gives it one of the values.
inline void maybe_set(Dice& dice, std::int64_t percent, Config& config, const char* key,
                      std::initializer_list<std::int64_t> values) {
  if (dice.percent(percent)) set(config, key, dice.one_of(values));
}

}  // namespace highwater::explore
