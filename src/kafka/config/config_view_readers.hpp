// What the settings of servers and of clients are both read with.
#pragma once

#include "kafka/config/config_view.hpp"

namespace highwater {

// Kafka's -1 and Long.MAX_VALUE both mean "never".
[[nodiscard]] Duration clamped_time(std::int64_t count, Duration unit);
[[nodiscard]] Duration millis_of(const ConfigView& view, std::string_view name);
[[nodiscard]] std::int32_t int_of(const ConfigView& view, std::string_view name);
[[nodiscard]] ConnectionSettings connection_settings_of(const ConfigView& view, Duration backoff,
                                                        Duration backoff_max);

}  // namespace highwater
