// The scenarios under scenarios/, which are compiled into the program.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace highwater::scenario {

struct BuiltIn {
  std::string_view name;    // the file's stem
  std::string_view folder;  // below scenarios/
  std::string_view text;
};

// By folder, then by name.
[[nodiscard]] std::span<const BuiltIn> built_ins();
[[nodiscard]] std::string description_of(const BuiltIn& built_in);

}  // namespace highwater::scenario
