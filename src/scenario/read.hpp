// From a file, as people save it, to a scenario that can be run.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scenario/diagnostic.hpp"
#include "scenario/scenario.hpp"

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

struct Reading {
  std::optional<Scenario> scenario;  // none if there are errors
  std::vector<Diagnostic> diagnostics;
};

// `file` appears in diagnostics, and its stem is the scenario's default name.
[[nodiscard]] Reading read(std::string_view bytes, std::string_view file,
                           const Overrides& overrides = {});

// `source` is a path, "-" for standard input, or the name of a built-in scenario.
[[nodiscard]] Reading load(const std::string& source, const Overrides& overrides = {});

}  // namespace highwater::scenario
