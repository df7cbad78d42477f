// The scenarios of the benchmark, other than the reference.
#pragma once

#include "run/result.hpp"

namespace highwater::bench {

[[nodiscard]] scenario::Scenario scenario_of(const std::string& text);
// Its expectations must hold, and it must settle.
cluster::Result run_to_rest(const scenario::Scenario& scenario);
[[nodiscard]] double simulated_seconds(const cluster::Result& result);

// The reference's cluster and clients, at any size. A broker crashes halfway, for ten seconds.
struct Size {
  std::int64_t seconds = 60;
  std::int64_t rate = 100;
  std::int64_t partitions = 3;
};
[[nodiscard]] std::string text_of(const Size& size);
[[nodiscard]] scenario::Scenario workload_of(const Size& size);

// With a second cluster like the first, 40 ms away, and a mirror of Kafka's defaults to it.
[[nodiscard]] scenario::Scenario mirrored(const scenario::Scenario& one);

// The reference's workload for so many hours, with ten minutes of retention.
[[nodiscard]] scenario::Scenario with_retention(std::int64_t hours);
// The same on a compacted topic, with 1,000 keys.
[[nodiscard]] scenario::Scenario with_compaction(std::int64_t hours);

}  // namespace highwater::bench
