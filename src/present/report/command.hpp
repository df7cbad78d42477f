#pragma once

#include <string>

#include "scenario/load/read.hpp"

namespace highwater::report {

// The `highwater run` line that plays `source` with these overrides, for a POSIX shell.
[[nodiscard]] std::string run_command_text(const std::string& source,
                                           const scenario::Overrides& overrides);

}  // namespace highwater::report
