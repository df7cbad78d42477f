// The gateway's fuzzer takes any bytes for a script: a byte that picks the cluster, and then moves.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace highwater::rig {

// Trips an assertion, or throws, if `serve` is at fault.
void try_script(std::string_view bytes);

// What well-behaved clients would say, in every version of every API.
[[nodiscard]] std::vector<std::string> valid_scripts();

}  // namespace highwater::rig
