#include "tools/cli/run_listener.hpp"

#include <fmt/format.h>

#include "present/report/phrases.hpp"
#include "present/report/trace.hpp"
#include "run/cluster.hpp"

namespace highwater::cli {

void RunListener::hear(const Observation& observation, const cluster::Cluster& cluster) {
  if (trace_ != nullptr) trace_->write(report::trace_line(observation, cluster.layout()));
}

void RunListener::tick(const cluster::Cluster& cluster) {
  if (is_interrupted()) throw Interrupted{};
  if (!progress_.is_due()) return;
  const Duration duration = cluster.nodes.blueprint().scenario.duration;
  const Duration played = cluster.now().time_since_epoch();
  progress_.show(played >= duration
                     ? fmt::format("{}: settling, at {}", task_, report::rough_text(played))
                     : fmt::format("{}: {}% of {}", task_, played * 100 / duration,
                                   report::exact_text(duration)));
}

}  // namespace highwater::cli
