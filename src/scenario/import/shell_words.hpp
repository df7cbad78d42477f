// Cuts a shell script into commands and words. Nothing is run, and variables stay as written.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace highwater::importer {

struct ShellCommand {
  std::int32_t line = 0;
  std::vector<std::string> words;
};

[[nodiscard]] std::vector<ShellCommand> commands_in(std::string_view script,
                                                    std::int32_t first_line);

}  // namespace highwater::importer
