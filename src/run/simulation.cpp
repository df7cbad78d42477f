#include "run/simulation.hpp"

#include "audit/episode_story.hpp"
#include "audit/story.hpp"
#include "run/bug_finder.hpp"
#include "run/run.hpp"

namespace highwater::cluster {
namespace {

class StoryListener final : public TickListener {
 public:
  StoryListener(const audit::AuditSetup& audit_setup, const Result& result, Listener* ticked)
      : TickListener(ticked),
        history_(history_of(result)),
        findings_(audit_setup, result.findings, history_),
        episodes_(audit_setup, result.episodes) {}

  [[nodiscard]] bool wants_detail() const override { return true; }
  void hear(const Observation& observation, const Cluster& cluster) override {
    findings_.observe(observation, cluster.nodes);
    episodes_.observe(observation, cluster.nodes);
  }

  void add_stories(Result& result) const {
    result.stories = findings_.stories(history_);
    result.episode_stories = episodes_.stories(history_);
  }

 private:
  static audit::Story history_of(const Result& result) {
    audit::Story history;
    for (const Happening& happening : result.happenings) history.push_back(happening.moment);
    return history;
  }

  audit::Story history_;
  audit::Storyteller findings_;
  audit::EpisodeTeller episodes_;
};

}  // namespace

Simulation::Simulation(scenario::Scenario scenario)
    : run_(std::make_unique<Run>(std::move(scenario))) {}
Simulation::Simulation(const Simulation& other) : run_(std::make_unique<Run>(*other.run_)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Simulation& Simulation::operator=(const Simulation& other) {
  return *this = Simulation{other};
}

Instant Simulation::now() const {
  return run_->now();
}

const Cluster& Simulation::cluster() const {
  return run_->cluster();
}

scenario::Scenario Simulation::scenario() const {
  return run_->scenario();
}

void Simulation::run_until(Instant until, Listener* listener) {
  run_->run_until(until, listener);
}

void Simulation::add_step(scenario::Step step) {
  run_->add_step(std::move(step));
}

Result Simulation::so_far() const {
  return run_->so_far();
}

Result Simulation::finish(Listener* listener) {
  return run_->finish(listener);
}

void explain(Result& result, Listener* listener) {
  if (result.findings.empty() && result.episodes.empty()) return;
  Simulation replay{*result.scenario};
  StoryListener listening{replay.cluster().nodes.blueprint().audit_setup, result, listener};
  const std::uint64_t digest = replay.finish(&listening).digest;
  HW_ASSERT(digest == result.digest);
  listening.add_stories(result);
}

Result run(const scenario::Scenario& scenario) {
  Result result = Simulation{scenario}.finish();
  explain(result);
  name_bugs(result);
  return result;
}

}  // namespace highwater::cluster
