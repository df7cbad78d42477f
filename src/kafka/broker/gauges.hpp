// What a broker believes of itself at one moment, as its JMX gauges would show it.
#pragma once

#include <cstdint>

namespace highwater::broker {

struct PurgatoryGauges {
  std::int64_t operations = 0;  // parked requests
  std::int64_t watches = 0;     // one for each partition of each
};

struct Gauges {
  std::int64_t partitions = 0;
  std::int64_t leaders = 0;
  // Of those that it leads.
  std::int64_t under_replicated = 0;
  std::int64_t under_min_isr = 0;
  std::int64_t at_min_isr = 0;
  std::int64_t max_lag = 0;  // of those that it follows
  std::int64_t queued_requests = 0;
  PurgatoryGauges produces;
  PurgatoryGauges fetches;
};

}  // namespace highwater::broker
