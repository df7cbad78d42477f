// A run's time series as files. Each goes to `write` a piece at a time, since it can be large.
#pragma once

#include <functional>
#include <string_view>

#include "run/layout.hpp"
#include "run/metrics.hpp"

namespace highwater::report {

using Writer = std::function<void(std::string_view)>;

// A row for each sample, under its MBean's name and attribute.
void write_metrics_csv(const cluster::Metrics& metrics, const cluster::Layout& layout,
                       const Writer& write);

// Under the names that the Prometheus JMX exporter's rules for Kafka give. `start` is the Unix time
// of the run's time 0.
void write_openmetrics(const cluster::Metrics& metrics, const cluster::Layout& layout,
                       Duration start, const Writer& write);

}  // namespace highwater::report
