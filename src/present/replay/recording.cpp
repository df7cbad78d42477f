#include "present/replay/recording.hpp"

#include <algorithm>

#include "run/meter.hpp"

namespace highwater::replay {
namespace {

constexpr std::int64_t looks_in_a_run = 600;
constexpr std::int64_t most_metric_samples = 120;

class Recorder final : public cluster::TickListener {
 public:
  Recorder(Recording& recording, Duration between_looks, cluster::Listener* ticked)
      : TickListener(ticked), recording_(&recording), between_looks_(between_looks) {}

  [[nodiscard]] bool wants_detail() const override { return true; }

  void hear(const Observation& observation, const cluster::Cluster& cluster) override {
    recording_->machines.hear(observation, cluster);
    recording_->logs.hear(observation, cluster);
    recording_->traffic.hear(observation);
    recording_->journeys.hear(observation);
    // A broker flushes its logs just before it exits.
    if (cluster.now() >= next_look_ || std::holds_alternative<ProcessEnded>(observation.fact))
      look_around(cluster);
  }

  void look_around(const cluster::Cluster& cluster) {
    next_look_ = cluster.now() + between_looks_;
    recording_->machines.look_around(cluster);
    recording_->logs.look_around(cluster);
    recording_->journeys.look_around(cluster);
  }

 private:
  Recording* recording_;
  Duration between_looks_;
  Instant next_look_;
};

}  // namespace

Recording record(const cluster::Result& result, std::span<const PartitionId> followed,
                 const Budget& budget, cluster::Listener* listener) {
  Recording recording{Machines{*result.layout, budget}, Logs{followed, budget},
                      Traffic{budget.messages},
                      Journeys{followed, result.findings, budget.journeys}};
  cluster::Simulation simulation{*result.scenario};
  Recorder recorder{recording, result.ended_at.time_since_epoch() / looks_in_a_run, listener};
  recorder.look_around(simulation.cluster());
  // In whole seconds, or a steady producer's rate would seem to flicker.
  const Duration interval = std::max(
      std::chrono::ceil<std::chrono::seconds>(result.scenario->duration / most_metric_samples), 1s);
  recording.metrics = cluster::Meter{&recorder}.measure(simulation, interval);
  const std::uint64_t digest = simulation.finish(&recorder).digest;
  HW_ASSERT(digest == result.digest);
  recorder.look_around(simulation.cluster());
  return recording;
}

}  // namespace highwater::replay
