#pragma once

#include <cstdint>
#include <string_view>

namespace highwater::bench {

// How time and memory grow with each dimension of a scenario.
void print_growth();
// Once, with that much of what the row of this name has.
void play_grown(std::string_view name, std::int64_t amount);

}  // namespace highwater::bench
