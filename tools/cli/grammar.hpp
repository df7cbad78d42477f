// The commands and their flags. The help, the manual page and completion all come from here.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>
#include <vector>

#include "tools/cli/console.hpp"

namespace highwater::cli {

using Command = std::function<Exit()>;

// Parsing with `app` then sets `command` to whichever the arguments name.
void declare_grammar(CLI::App& app, Command& command);

// Those that the help lists.
[[nodiscard]] std::vector<const CLI::App*> public_commands(const CLI::App& app);
[[nodiscard]] std::vector<std::string> command_names(const CLI::App& app);
[[nodiscard]] std::vector<std::string> flag_names(const CLI::App& command);

}  // namespace highwater::cli
