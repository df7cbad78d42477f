// Configuration as people write it: Kafka's keys and values as text, in order.
#pragma once

#include <string>
#include <vector>

namespace highwater {

struct ConfigEntry {
  std::string key;
  std::string value;
  bool operator==(const ConfigEntry&) const = default;
};

using Config = std::vector<ConfigEntry>;

}  // namespace highwater
