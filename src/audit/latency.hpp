#pragma once

#include <boost/container/flat_map.hpp>
#include <optional>

#include "kafka/protocol/ids.hpp"

namespace highwater::audit {

// A histogram whose buckets are less than half a percent wide, so that its size is bounded.
class LatencyHistogram {
 public:
  void add(Duration latency, std::int64_t count);
  LatencyHistogram& operator+=(const LatencyHistogram& other);

  // None while it is empty.
  [[nodiscard]] std::optional<Duration> percentile(std::int64_t percent) const;

 private:
  boost::container::flat_map<Duration, std::int64_t> counts_;  // by the bucket's lowest value
  std::int64_t total_ = 0;
  Duration max_{};
};

}  // namespace highwater::audit
