#pragma once

#include <string>

#include "tools/cli/grammar.hpp"

namespace highwater::cli {

// highwater(1), in roff.
[[nodiscard]] std::string manual_page(const CLI::App& app);

}  // namespace highwater::cli
