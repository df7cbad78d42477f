#include "explore/fuzz/campaign.hpp"

#include <atomic>
#include <future>
#include <mutex>
#include <set>

#include "explore/fuzz/shrink.hpp"
#include "explore/fuzz/tree.hpp"
#include "explore/fuzz/users_scenario.hpp"
#include "scenario/json/write.hpp"

namespace highwater::explore {
namespace {

using WallClock = std::chrono::steady_clock;

std::uint64_t fingerprint(const Plan& plan, const Limits& limits) {
  std::uint64_t hash = sim::fold(plan.seed, plan.scenario ? scenario::write(*plan.scenario) : "");
  hash = sim::fold(sim::fold(hash, plan.overrides.kafka.value_or("")),
                   plan.overrides.mode.value_or(""));
  for (const auto* words : {&plan.overrides.without, &plan.overrides.with, &plan.overrides.set}) {
    for (const std::string& word : *words) hash = sim::fold(hash, word);
    hash = sim::fold(hash, words->size());
  }
  const Goal& goal = plan.goal;
  for (const bool flag :
       {goal.any_faults, goal.violations_only, limits.keep_going, plan.draws_two_clusters}) {
    hash = sim::fold(hash, static_cast<std::uint64_t>(flag));
  }
  hash = sim::fold(hash, goal.bug ? name_of(*goal.bug) : "");
  hash = sim::fold(sim::fold(hash, goal.kind ? name_of(*goal.kind) : ""), plan.faults.to_ullong());
  return sim::fold(hash, static_cast<std::uint64_t>(limits.runs.value_or(0)));
}

class Campaign {
 public:
  Campaign(const Plan& plan, const Limits& limits, const Callbacks& callbacks)
      : plan_(&plan),
        limits_(limits),
        callbacks_(&callbacks),
        drills_(drills_for(plan)),
        runs_(std::max<std::int64_t>(limits.runs.value_or(unlimited), std::ssize(drills_))),
        next_to_play_(limits.shard.number - 1),
        next_to_take_(limits.shard.number - 1),
        summary_{fingerprint(plan, limits), plan.seed, plan.goal, limits.shard, limits.keep_going} {
    summary_.faults = plan.faults;
    summary_.classes = std::ssize(plan.classes);
    summary_.zone_losses = std::ssize(drills_);
  }

  Summary run() {
    std::vector<std::future<void>> workers;
    workers.reserve(static_cast<std::size_t>(limits_.jobs));
    for (int job = 0; job < limits_.jobs; ++job) {
      workers.push_back(std::async(std::launch::async, [this] { work_or_call_off(); }));
    }
    for (std::future<void>& worker : workers) {
      while (worker.wait_for(100ms) != std::future_status::ready) callbacks_->progress(progress());
    }
    for (std::future<void>& worker : workers) worker.get();
    summary_.wall_ms = elapsed().count();
    summary_.interrupted = callbacks_->should_stop();
    return std::move(summary_);
  }

 private:
  [[nodiscard]] std::chrono::milliseconds elapsed() const {
    return std::chrono::duration_cast<std::chrono::milliseconds>(WallClock::now() - began_);
  }

  [[nodiscard]] bool has_less_left_than(std::chrono::milliseconds reserve) const {
    return limits_.time && elapsed() >= *limits_.time - reserve;
  }

  // Drills are what keeps a weak cluster from a clean bill, so only a firm time skips them.
  [[nodiscard]] bool should_stop(std::int64_t tree) const {
    if (tree > last_wanted_ || callbacks_->should_stop()) return true;
    const bool has_drills = tree * runs_per_tree < std::ssize(drills_);
    return (limits_.time_is_firm || !has_drills) && has_less_left_than(0ms);
  }

  // Telling a finding's story takes some time too.
  [[nodiscard]] bool should_stop_shrinking() const {
    return callbacks_->should_stop() ||
           (limits_.time_is_firm &&
            has_less_left_than(std::min<std::chrono::milliseconds>(*limits_.time / 8, 5s)));
  }

  void work_or_call_off() {
    try {
      work();
    } catch (...) {
      last_wanted_ = -1;
      throw;
    }
  }

  // Every tree that is drawn is handed in, however empty, so that the order has no gaps.
  void work() {
    for (bool more = true; more;) {
      const std::int64_t tree = next_to_play_.fetch_add(limits_.shard.count);
      const std::int64_t runs =
          std::clamp<std::int64_t>(runs_ - tree * runs_per_tree, 0, runs_per_tree);
      TreeReport report = explore_tree(
          *plan_, tree, runs, drills_, [&] { return should_stop(tree); },
          [this](const Discovery& discovery) { announce(discovery); });
      more = runs > 0 && !should_stop(tree);
      for (const std::size_t index : hand_in(tree, std::move(report))) shrink_case(index);
    }
  }

  [[nodiscard]] bool is_weakness(const Discovery& discovery) const {
    const auto& bug = discovery.known_bug;
    if (discovery.partition_class && discovery.symptom.permitted_by == Permit::controller_storage)
      return false;  // it is the quorum's, and the class may have one of its own
    return !bug || plan_->goal.bug || contains(discovery.scenario.without, bug->fix);
  }

  void announce(const Discovery& discovery) {
    const std::scoped_lock lock{mutex_};
    if (announced_.insert(discovery.key()).second) callbacks_->found(discovery.key(), discovery);
  }

  // Returns the cases that are new, and still to be shrunk.
  std::vector<std::size_t> hand_in(std::int64_t tree, TreeReport report) {
    const std::scoped_lock lock{mutex_};
    waiting_.emplace(tree, std::move(report));
    std::vector<std::size_t> added;
    for (; waiting_.contains(next_to_take_) && next_to_take_ <= last_wanted_;
         next_to_take_ += limits_.shard.count) {
      take(next_to_take_, std::move(waiting_.extract(next_to_take_).mapped()), added);
      if (summary_.is_done() && next_to_take_ >= summary_.last_tree_of_drills())
        last_wanted_ = next_to_take_;
    }
    return added;
  }

  void take(std::int64_t tree, TreeReport report, std::vector<std::size_t>& added) {
    summary_.tally += report.tally;
    if (!limits_.keep_going && limits_.shard.count > 1)
      summary_.tallies_by_tree.emplace(tree, report.tally);
    for (Discovery& discovery : report.discoveries) {
      Case found{tree, discovery.key(), discovery.is_unexplained(), is_weakness(discovery),
                 std::move(discovery)};
      if (!summary_.has_room_for(found)) continue;
      // A known bug is told once. A later case only adds its topics.
      const auto& bug = found.discovery.known_bug;
      if (!bug || shrunk_bugs_.insert(bug->fix).second) added.push_back(summary_.cases.size());
      summary_.cases.push_back(std::move(found));
    }
  }

  void shrink_case(std::size_t index) {
    std::unique_lock lock{mutex_};
    const Discovery found = summary_.cases[index].discovery;
    lock.unlock();
    const ShouldStop stop = [this] { return should_stop_shrinking(); };
    Discovery shrunk =
        shrink(found, plan_->goal, plan_->scenario ? Settings::users : Settings::drawn, stop);
    try {
      if (shrunk.partition_class && shrunk.is_shrunk)
        shrunk.is_confirmed = confirm(*plan_, shrunk, stop) || confirm(*plan_, found, stop);
    } catch (const Cancelled&) {
      shrunk.is_confirmed.reset();
    }
    lock.lock();
    callbacks_->found(
        index != first_with_key(found.key()) ? sim::fold(found.key(), index) : found.key(), shrunk);
    summary_.cases[index].discovery = std::move(shrunk);
  }

  [[nodiscard]] std::size_t first_with_key(std::uint64_t key) const {
    return static_cast<std::size_t>(std::ranges::find(summary_.cases, key, &Case::key) -
                                    summary_.cases.begin());
  }

  Summary progress() {
    const std::scoped_lock lock{mutex_};
    return {.wall_ms = elapsed().count(), .tally = summary_.tally, .cases = summary_.cases};
  }

  const Plan* plan_;
  Limits limits_;
  const Callbacks* callbacks_;
  WallClock::time_point began_ = WallClock::now();
  std::vector<Drill> drills_;
  std::int64_t runs_;
  std::atomic<std::int64_t> next_to_play_;
  std::atomic<std::int64_t> last_wanted_ = unlimited;

  std::mutex mutex_;  // for the rest
  std::int64_t next_to_take_;
  std::map<std::int64_t, TreeReport> waiting_;
  std::set<std::uint64_t> announced_;
  std::set<Fix> shrunk_bugs_;
  Summary summary_;
};

}  // namespace

Summary run_campaign(const Plan& plan, const Limits& limits, const Callbacks& callbacks) {
  return Campaign{plan, limits, callbacks}.run();
}

}  // namespace highwater::explore
