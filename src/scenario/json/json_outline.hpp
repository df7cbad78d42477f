// A quick pass over JSON text that counts its values before any is built.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "scenario/json/json.hpp"

namespace highwater::scenario {

struct Outline {
  std::vector<std::uint32_t> sizes;   // of the arrays and objects, in the order that they open
  std::optional<JsonProblem> excess;  // at the first value beyond a limit
};

// Checks no syntax, and is exact as far as the text is valid. It ends with the outermost value, or
// where the nesting is beyond its limit.
[[nodiscard]] Outline outline_of(std::string_view text);

}  // namespace highwater::scenario
