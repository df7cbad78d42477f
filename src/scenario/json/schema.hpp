#pragma once

#include <string>

namespace highwater::scenario {

// The JSON Schema (draft 2020-12) of a scenario file. It ends with a newline.
[[nodiscard]] std::string json_schema();

}  // namespace highwater::scenario
