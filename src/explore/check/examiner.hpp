// Plays the trials of every hazard on one class of partition, and judges them.
#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <stdexcept>

#include "explore/check/hazard.hpp"
#include "explore/stop.hpp"

namespace highwater::check {

struct Effects {
  Harm partition;
  Harm quorum;
  // Members whose group skipped records. They stand for all that are like them.
  std::vector<std::pair<scenario::Consumer, Harm>> skipping;
  bool took_writes = false;

  [[nodiscard]] Harm worst() const {
    Harm harm = partition;
    for (const auto& [member, skip] : skipping) harm.take_worse(skip);
    harm.take_worse(quorum);
    return harm;
  }
  [[nodiscard]] Outcome for_clients() const {
    return skipping.empty() ? partition.outcome : Outcome::loss;
  }
};

using Examination = ByHazard<Effects>;

// An assertion failed in that run.
struct TrialBug : std::logic_error {
  TrialBug(const std::logic_error& bug, const scenario::Scenario& played)
      : std::logic_error(bug), scenario(std::make_shared<const scenario::Scenario>(played)) {}
  std::shared_ptr<const scenario::Scenario> scenario;
};

// Whether they differ in nothing but their names, their topics and their groups.
[[nodiscard]] bool behave_alike(const scenario::Consumer& one, const scenario::Consumer& other);

// Any thread may use it.
class Examiner {
 public:
  // Of a class's representative. It plays none twice.
  const Examination& examine(const scenario::Scenario& subject,
                             const explore::ShouldStop& should_stop);

  [[nodiscard]] std::int64_t runs() const { return runs_; }

 private:
  Effects effects_of(Hazard hazard, const scenario::Scenario& subject,
                     const explore::ShouldStop& should_stop);

  std::atomic<std::int64_t> runs_ = 0;
  std::mutex mutex_;
  std::list<std::pair<scenario::Scenario, Examination>> done_;
};

}  // namespace highwater::check
