// The commands and their flags. The help, the manual page and completion all come from here.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <vector>

#include "tools/cli/console.hpp"

namespace highwater::cli {

using Command = std::function<Exit()>;

// Parsing with `app` then sets `command` to whichever the arguments name.
void declare_grammar(CLI::App& app, Command& command);

// Those that the help lists.
[[nodiscard]] std::vector<const CLI::App*> public_commands(const CLI::App& app);

}  // namespace highwater::cli
