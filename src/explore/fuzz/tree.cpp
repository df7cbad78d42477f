#include "explore/fuzz/tree.hpp"

#include <algorithm>
#include <memory>
#include <set>

#include "explore/fuzz/branch.hpp"
#include "explore/fuzz/users_scenario.hpp"

namespace highwater::explore {
namespace {

constexpr std::size_t most_turns_kept = 16;
constexpr std::int64_t fork_percent = 65;
// Beyond the budget nothing may assert or stall either, so some runs go there in any case.
constexpr std::int64_t reckless_percent = 10;
constexpr std::int64_t runs_per_repeat = 64;

class Tree {
 public:
  Tree(const Plan& plan, std::int64_t index, const ShouldStop& should_stop,
       const OnDiscovery& on_discovery)
      : plan_(&plan),
        should_stop_(&should_stop),
        on_discovery_(&on_discovery),
        dice_(sim::Random{plan.seed}.stream("tree").stream(static_cast<std::uint64_t>(index))) {}

  void play_zone_loss(const ZoneLoss& loss) {
    const scenario::Scenario& given = *plan_->scenario;
    play_root(loss.with_own_faults ? given : without_faults(given), &loss);
    for (const scenario::Step& step : loss.steps)
      ++report_.tally.faults.at(raw(*kind_of(step.action)));
    ++report_.tally.zone_losses;
  }

  void play_drawn_run() {
    if (!turns_.empty() && dice_.percent(fork_percent)) {
      Branch branch = fork();
      play(branch, true);
    } else {
      play_root(draw_start(*plan_, dice_), nullptr);
    }
  }

  TreeReport take_report() { return std::move(report_); }

 private:
  Dice new_dice() { return Dice{sim::Random{dice_.next()}}; }

  Allowance draw_allowance(const scenario::Scenario& start) {
    if (dice_.percent(plan_->goal.any_faults ? 70 : reckless_percent))
      return {Allowance::Kind::anything};
    if (!plan_->goal.one_zone || dice_.percent(50)) return {};
    // A controller by itself holds no records.
    const cluster::Layout layout{start};
    std::vector<std::vector<NodeId>> zones = zones_of(layout);
    std::erase_if(zones, [&](const auto& zone) { return !layout.node(zone.front()).broker; });
    return {Allowance::Kind::zone, dice_.one_in(zones)};
  }

  // Highwater's own failure to set a cluster up is saved like any other.
  void play_root(const scenario::Scenario& start, const ZoneLoss* loss) {
    std::optional<Branch> branch;
    try {
      const Allowance allowance = loss != nullptr ? Allowance{} : draw_allowance(start);
      branch.emplace(start, new_dice(), plan_->faults, allowance, *should_stop_);
      if (loss != nullptr) branch->add_only(loss->steps);
    } catch (const std::logic_error& bug) {
      ++report_.tally.runs;
      add(discover_assertion(start, bug.what()));
      return;
    }
    play(*branch, false);
  }

  // The newest states are the furthest from what has been seen, so they get the most forks.
  Branch fork() {
    const std::size_t one = dice_.index_in(turns_);
    const std::size_t other = dice_.index_in(turns_);
    Branch branch = *turns_[std::max(one, other)];
    branch.diverge(new_dice(), plan_->faults);
    return branch;
  }

  void keep_if_new(const Branch& branch, std::uint64_t state) {
    if (!plan_->forks || !branch.can_fork() || !states_.insert(state).second) return;
    if (turns_.size() == most_turns_kept) {
      turns_.erase(turns_.begin() + static_cast<std::ptrdiff_t>(dice_.index_in(turns_)));
    }
    turns_.push_back(std::make_unique<const Branch>(branch));
  }

  void play(Branch& branch, bool is_fork) {
    const std::int64_t runs_before = report_.tally.runs;
    try {
      const cluster::Result result = branch.play(
          [this](const Branch& at_turn, std::uint64_t state) { keep_if_new(at_turn, state); },
          report_.tally);
      if (dice_.below(runs_per_repeat) == 0) repeat(result, is_fork);
      report_.tally.excused += static_cast<int>(result.verdict == Verdict::permitted_loss &&
                                                !is_fair(result, plan_->goal));
      if (std::optional<Discovery> found = discover(result, plan_->goal)) add(std::move(*found));
    } catch (const std::exception& bug) {
      report_.tally.runs = runs_before + 1;
      add(discover_assertion(branch.simulation().scenario(), bug.what()));
    }
  }

  void repeat(const cluster::Result& result, bool is_fork) {
    Stoppable listener{*should_stop_};
    const std::uint64_t digest_from_time_zero =
        cluster::Simulation{*result.scenario}.finish(&listener).digest;
    HW_ASSERT(digest_from_time_zero == result.digest);
    ++report_.tally.repeated;
    report_.tally.repeated_forks += static_cast<int>(is_fork);
  }

  void add(Discovery discovery) {
    auto& known = report_.discoveries;
    if (std::ranges::count(known, discovery.signature, &Discovery::signature) > 0) return;
    if (*on_discovery_) (*on_discovery_)(discovery);
    known.push_back(std::move(discovery));
  }

  const Plan* plan_;
  const ShouldStop* should_stop_;
  const OnDiscovery* on_discovery_;
  Dice dice_;
  std::set<std::uint64_t> states_;
  std::vector<std::unique_ptr<const Branch>> turns_;  // oldest first
  TreeReport report_;
};

}  // namespace

TreeReport explore_tree(const Plan& plan, std::int64_t index, std::int64_t runs,
                        const std::vector<ZoneLoss>& zone_losses, const ShouldStop& should_stop,
                        const OnDiscovery& on_discovery) {
  Tree tree{plan, index, should_stop, on_discovery};
  const std::int64_t first = index * runs_per_tree;
  try {
    for (std::int64_t run = first; run < first + runs; ++run) {
      if (should_stop()) throw Cancelled{};
      if (run < std::ssize(zone_losses)) {
        tree.play_zone_loss(zone_losses[static_cast<std::size_t>(run)]);
      } else {
        tree.play_drawn_run();
      }
    }
    return tree.take_report();
  } catch (const Cancelled&) {
    return tree.take_report();  // the runs that were finished still count
  }
}

}  // namespace highwater::explore
