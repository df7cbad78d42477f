// The values of flags that several commands have. Each throws UserError.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/quantity.hpp"

namespace highwater::cli {

// From 1 to `most`.
[[nodiscard]] std::int64_t quantity_in(std::string_view flag, Unit unit, std::string_view text,
                                       std::int64_t most);

// By default, one for each core.
[[nodiscard]] int jobs_in(const std::optional<std::string>& jobs);

}  // namespace highwater::cli
