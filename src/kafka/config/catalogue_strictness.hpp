// Values whose meaning is plain, so that a scenario may have them, but which Kafka refuses.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kafka/config/catalogue.hpp"

namespace highwater {

// Each says what Kafka demands, if the value falls short of it. None quotes the value, and all
// expect one that canonical_value accepts.

// "acks=ALL"
[[nodiscard]] std::optional<std::string> demand_on_case(const ConfigKey& key,
                                                        std::string_view value);
// "1e3" for 1000, or a class without its package.
[[nodiscard]] std::optional<std::string> demand_on_form(const ConfigKey& key,
                                                        std::string_view value);
// A choice that came with a later release.
[[nodiscard]] std::optional<std::string> demand_on_release(const Release& release,
                                                           const ConfigKey& key,
                                                           std::string_view value);
// Of a key that is not modelled, and any value.
[[nodiscard]] std::optional<std::string> demand_on_unmodelled(const ConfigEntry& entry);

}  // namespace highwater
