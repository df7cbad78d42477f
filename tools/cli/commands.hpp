// The commands, with their arguments already parsed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenario/read.hpp"
#include "tools/cli/console.hpp"

namespace highwater::cli {

struct RunArguments {
  std::string scenario;
  scenario::Overrides overrides;
  std::optional<std::string> trace;
  bool json = false;
  bool verbose = false;
};

struct ValidateArguments {
  std::vector<std::string> scenarios;
  scenario::Overrides overrides;
  bool resolved = false;
};

Exit run_command(const RunArguments& arguments);
Exit validate_command(const ValidateArguments& arguments);
Exit list_command();
Exit schema_command();

// Reads a scenario, and says on standard error what is wrong with it.
scenario::Reading load_aloud(const std::string& source, const scenario::Overrides& overrides);

// The warnings that could change a verdict.
[[nodiscard]] std::vector<std::string> caveats_in(const scenario::Reading& reading);

// As a POSIX shell must be given it.
[[nodiscard]] std::string shell_word(const std::string& text);

}  // namespace highwater::cli
