// Kafka's releases, the fixes that tell them apart, and the Rules that follow from both.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "protocol/settings.hpp"

namespace highwater {

// A line of releases, which stands for its last patch: {4, 4}, or {0, 10, 2} before 1.0.
struct Release {
  std::int32_t major = 4;
  std::int32_t minor = 4;
  std::int32_t series = 0;            // the third number of a 0.x line
  std::optional<std::int32_t> patch;  // an earlier patch than the last

  bool operator==(const Release&) const = default;
};

enum class Fix : std::uint8_t {
  kip_101,
  kip_279,
  kafka_7415,
  kafka_7128,
  kafka_7414,
  kip_320,
  kip_207,
  kip_380,
  kip_497,
  kafka_13141,
  kip_841,
  kip_903,
  kafka_15583,
  kip_966,
};

struct FixInfo {
  std::string_view name;
  Fix value;
  std::string_view meaning;
  bool Rules::* rule = nullptr;  // null: it cannot be switched yet
};

[[nodiscard]] std::span<const FixInfo> all_fixes();
[[nodiscard]] std::string_view name_of(Fix fix);
[[nodiscard]] bool is_simulated(Fix fix);

// Nothing unless Kafka has had that release, from 0.8.2 on.
[[nodiscard]] std::optional<Release> release_named(std::string_view name);
[[nodiscard]] std::string name_of(const Release& release);
[[nodiscard]] bool is_simulated(const Release& release);

// The release and the fixes must be simulated ones.
[[nodiscard]] Rules rules_of(const Release& release, std::span<const Fix> without,
                             std::span<const Fix> with);

}  // namespace highwater
