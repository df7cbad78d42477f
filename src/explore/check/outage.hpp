// Plays the loss of a cluster, and judges it for each of its topics and groups.
#pragma once

#include <atomic>
#include <list>
#include <map>

#include "explore/check/check.hpp"

namespace highwater::check {

struct Outage {
  // Each has what comes of failing over to the cluster that is best for it.
  std::map<std::string, Harm> topics;
  std::map<std::string, Harm> groups;
  std::int64_t left_behind = 0;  // the most in one run, of the topics that were mirrored
};

// Less is better: 0 if nothing could be done about it, and 2 for a loss that could be prevented.
[[nodiscard]] int gravity_of(const Harm& harm);

void add_outage(const Outage& outage, Matrix& matrix);

class OutageExaminer {
 public:
  // `wait` is called now and then on the calling thread.
  OutageExaminer(Duration max_lag, int jobs, std::function<void()> wait)
      : max_lag_(max_lag), jobs_(jobs), wait_(std::move(wait)) {}

  // The scenario has no faults. It plays none twice.
  const Outage& examine(const scenario::Scenario& scenario, SiteId lost);

  [[nodiscard]] std::int64_t runs() const { return runs_; }

 private:
  struct Done {
    scenario::Scenario scenario;
    SiteId lost{};
    Outage outage;
  };

  Duration max_lag_;
  int jobs_;
  std::function<void()> wait_;
  std::atomic<std::int64_t> runs_ = 0;
  std::list<Done> done_;
};

}  // namespace highwater::check
