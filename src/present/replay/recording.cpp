#include "present/replay/recording.hpp"

#include <algorithm>
#include <set>

#include "run/meter.hpp"

namespace highwater::replay {
namespace {

constexpr std::int64_t looks_in_a_run = 600;
constexpr std::int64_t even_metric_samples = 120;

class Recorder final : public cluster::TickListener {
 public:
  Recorder(Recording& recording, Duration between_looks, std::span<const Instant> exact,
           cluster::Listener* ticked)
      : TickListener(ticked),
        recording_(&recording),
        between_looks_(between_looks),
        exact_(exact) {}

  [[nodiscard]] bool wants_detail() const override { return true; }

  void hear(const Observation& observation, const cluster::Cluster& cluster) override {
    recording_->machines.hear(observation, cluster);
    recording_->logs.hear(observation, cluster);
    recording_->traffic.hear(observation);
    recording_->journeys.hear(observation, cluster);
    recording_->mirrors.hear(observation, cluster);
    recording_->disks.hear(observation, cluster);
    recording_->quotas.hear(observation, cluster);
    // A broker flushes its logs just before it exits.
    if (cluster.now() >= next_look_ || std::holds_alternative<ProcessEnded>(observation.fact))
      look_around(cluster);
  }

  void look_around(const cluster::Cluster& cluster) {
    const auto told = std::ranges::upper_bound(exact_, cluster.now());
    next_look_ = std::min(cluster.now() + between_looks_, told == exact_.end() ? never : *told);
    recording_->machines.look_around(cluster);
    recording_->logs.look_around(cluster);
    recording_->journeys.look_around(cluster);
    recording_->mirrors.look_around(cluster);
    recording_->disks.look_around(cluster);
  }

 private:
  Recording* recording_;
  Duration between_looks_;
  std::span<const Instant> exact_;
  Instant next_look_;
};

// Evenly over the run, and each second around an event, or a long run would hide its incidents. In
// whole seconds, or a steady producer's rate would seem to flicker.
std::set<Instant> metric_moments(const cluster::Result& result, std::span<const Instant> events) {
  using std::chrono::seconds;
  const Instant end = time_zero + result.scenario->duration;
  const seconds interval =
      std::max(std::chrono::ceil<seconds>(result.scenario->duration / even_metric_samples), 1s);
  std::set<Instant> moments{end};
  for (Instant at = time_zero; at < end; at += interval) moments.insert(at);
  const std::size_t most = std::max<std::size_t>(300, 20'000 / result.layout->nodes().size());
  for (seconds away{}; away < std::min(interval, 60s); ++away) {
    for (const Instant event : events) {
      const Instant before = std::chrono::floor<seconds>(event);
      for (const Instant at : {before - away, before + away + 1s}) {
        if (at > time_zero && at < end && moments.size() < most) moments.insert(at);
      }
    }
  }
  return moments;
}

}  // namespace

Recording record(const cluster::Result& result, std::span<const PartitionId> followed,
                 const ToldMoments& told, const Budget& budget, cluster::Listener* listener) {
  cluster::Simulation simulation{*result.scenario};
  Recording recording{Machines{*result.layout, budget, told.of_stories},
                      Logs{followed, budget, told},
                      Traffic{budget.messages},
                      Journeys{followed, result.findings, budget.journeys},
                      Mirrors{simulation.cluster(), budget, told.of_stories},
                      Disks{*result.layout, budget, told.of_stories},
                      Quotas{simulation.cluster(), budget}};
  Recorder recorder{recording, result.ended_at.time_since_epoch() / looks_in_a_run, told.of_stories,
                    listener};
  recorder.look_around(simulation.cluster());
  recording.metrics =
      cluster::Meter{&recorder}.measure(simulation, metric_moments(result, told.of_events));
  const std::uint64_t digest = simulation.finish(&recorder).digest;
  HW_ASSERT(digest == result.digest);
  recorder.look_around(simulation.cluster());
  return recording;
}

}  // namespace highwater::replay
