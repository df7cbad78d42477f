// Changes to the config of a scenario's server, topic or client.
#pragma once

#include <vector>

#include "scenario/settings.hpp"

namespace highwater::scenario {

inline void erase_keys(Config& config, const Config& entries) {
  std::erase_if(config,
                [&](const ConfigEntry& each) { return value_in(entries, each.key).has_value(); });
}

inline void put_entries(Config& config, const Config& entries) {
  erase_keys(config, entries);
  config.insert(config.end(), entries.begin(), entries.end());
}

}  // namespace highwater::scenario
