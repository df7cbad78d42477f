// From a file, as people save it, to a scenario that can be run.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/quantity.hpp"
#include "scenario/diagnostic.hpp"
#include "scenario/json/overrides.hpp"
#include "scenario/scenario.hpp"

namespace highwater::scenario {

struct Reading {
  std::optional<Scenario> scenario;  // none if there are errors
  std::vector<Diagnostic> diagnostics;
};

// `file` appears in diagnostics, and its stem is the scenario's default name.
[[nodiscard]] Reading read(std::string_view bytes, std::string_view file,
                           const Overrides& overrides = {});

// A file's bytes, to be read more than once.
struct Source {
  std::string file;
  std::string bytes;  // they end just past the limit for a file, if it is longer
};

// `path` may be "-", for standard input.
[[nodiscard]] Parsed<Source> file_source(const std::string& path);
// `source` is such a path, or the name of a built-in scenario.
[[nodiscard]] Parsed<Source> scenario_source(const std::string& source);

[[nodiscard]] Reading load(const std::string& source, const Overrides& overrides = {});

}  // namespace highwater::scenario
