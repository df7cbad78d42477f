#pragma once

#include <optional>
#include <string>
#include <vector>

namespace highwater::scenario {

// The command line's flags, as typed.
struct Overrides {
  std::optional<std::string> seed;
  std::optional<std::string> kafka;
  std::optional<std::string> mode;
  std::vector<std::string> without;
  std::vector<std::string> with;
  std::vector<std::string> set;  // KEY=VALUE
};

}  // namespace highwater::scenario
