#pragma once

#include "explore/sweep/sweep.hpp"

namespace highwater::bench {

// The sweep of docs/your-cluster.md, on an imported cluster of 12 brokers in 3 racks with 1,000
// partitions: a rack loses power at each of 20 moments of a roll, under min ISR 1 and 2.
[[nodiscard]] explore::Sweep outage_sweep();

}  // namespace highwater::bench
