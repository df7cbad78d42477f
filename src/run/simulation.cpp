#include "run/simulation.hpp"

#include "audit/episode_story.hpp"
#include "audit/story.hpp"
#include "run/bug_finder.hpp"
#include "run/run.hpp"

namespace highwater::cluster {
namespace {

// Tells the stories of one cluster's findings and episodes.
class SiteStories {
 public:
  SiteStories(const audit::AuditSetup& audit_setup, const Result& result, SiteId site)
      : site_(site),
        history_(history_on(result, site)),
        findings_(audit_setup, own(result, result.findings), history_),
        episodes_(audit_setup, own(result, result.episodes)) {}

  void hear(const Observation& observation, const Cluster& cluster) {
    findings_.observe(observation, cluster.nodes);
    episodes_.observe(observation, cluster.nodes);
  }

  void add_to(Result& result) const {
    fill_in(result, result.findings, findings_.stories(history_), result.stories);
    fill_in(result, result.episodes, episodes_.stories(history_), result.episode_stories);
  }

 private:
  // Another cluster's servers have no part in them.
  static audit::Story history_on(const Result& result, SiteId site) {
    audit::Story history;
    for (const Happening& happening : result.happenings) {
      const NodeInfo& node = result.layout->node(happening.moment.node);
      if (node.kind != NodeKind::server || node.site == site) history.push_back(happening.moment);
    }
    return history;
  }

  [[nodiscard]] bool is_own(const Result& /*result*/, const audit::Finding& finding) const {
    return finding.site == site_;
  }
  [[nodiscard]] bool is_own(const Result& result, const audit::Episode& episode) const {
    return result.layout->site_of(episode.partition) == site_;
  }

  template <class Subject>
  [[nodiscard]] std::vector<Subject> own(const Result& result, std::vector<Subject> all) const {
    std::erase_if(all, [&](const Subject& each) { return !is_own(result, each); });
    return all;
  }

  void fill_in(const Result& result, const auto& subjects, std::vector<audit::Story> told,
               std::vector<audit::Story>& stories) const {
    stories.resize(subjects.size());
    auto next_told = told.begin();
    for (std::size_t index = 0; index < subjects.size(); ++index) {
      if (is_own(result, subjects[index])) stories[index] = std::move(*next_told++);
    }
  }

  SiteId site_;
  audit::Story history_;
  audit::Storyteller findings_;
  audit::EpisodeTeller episodes_;
};

class StoryListener final : public TickListener {
 public:
  StoryListener(const Blueprint& blueprint, const Result& result, Listener* ticked)
      : TickListener(ticked) {
    for (const SiteId site : result.layout->sites())
      sites_.emplace_back(blueprint.audit_setups[raw(site)], result, site);
  }

  [[nodiscard]] bool wants_detail() const override { return true; }
  void hear(const Observation& observation, const Cluster& cluster) override {
    for (SiteStories& site : sites_) site.hear(observation, cluster);
  }

  void add_stories(Result& result) const {
    for (const SiteStories& site : sites_) site.add_to(result);
  }

 private:
  std::vector<SiteStories> sites_;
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
  StoryListener listening{replay.cluster().nodes.blueprint(), result, listener};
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
