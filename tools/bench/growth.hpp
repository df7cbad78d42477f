#pragma once

namespace highwater::bench {

// How time and memory grow with each dimension of a scenario.
void print_growth();

}  // namespace highwater::bench
