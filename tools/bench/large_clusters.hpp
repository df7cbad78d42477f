#pragma once

#include "scenario/scenario.hpp"

namespace highwater::bench {

// Brokers in 3 racks, and topics of 200 partitions. 100 of the topics have a producer of 500
// records a second and a consumer. A rack is without power from 20 s to 40 s of the 60.
[[nodiscard]] scenario::Scenario large_cluster(int brokers = 100, int topics = 100);

void print_large_cluster();
void print_fleet();

}  // namespace highwater::bench
