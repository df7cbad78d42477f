// What the scripts in tools/completion/ ask the program.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/cli/grammar.hpp"

namespace highwater::cli {

struct Completions {
  std::vector<std::string> words;
  bool also_files = false;
};

// For the last of the words that follow the program's name, which may be empty.
[[nodiscard]] Completions completions_of(const CLI::App& app, std::span<const std::string> typed);

}  // namespace highwater::cli
