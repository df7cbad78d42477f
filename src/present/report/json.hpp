#pragma once

#include <functional>
#include <string>
#include <vector>

#include "run/result.hpp"

namespace highwater::report {

// Result format 1. It holds no wall-clock figure and no path, so equal runs give equal bytes.
[[nodiscard]] std::string to_json(const cluster::Result& result,
                                  const std::vector<std::string>& caveats = {});

// The same, piece by piece.
void write_json(const std::function<void(std::string_view)>& sink, const cluster::Result& result,
                const std::vector<std::string>& caveats);

// Sixteen hexadecimal digits.
[[nodiscard]] std::string digest_text(std::uint64_t digest);

}  // namespace highwater::report
