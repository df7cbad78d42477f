#include "explore/fuzz/tree.hpp"

#include <algorithm>
#include <memory>
#include <set>

#include "explore/fuzz/branch.hpp"
#include "explore/fuzz/starts.hpp"

namespace highwater::explore {
namespace {

constexpr std::size_t most_turns_kept = 16;
constexpr std::int64_t fork_percent = 65;
// Beyond the budget nothing may assert or stall either, so some runs go there in any case.
constexpr std::int64_t reckless_percent = 10;
constexpr std::int64_t runs_per_repeat = 64;

// Upgrades, deletions and full disks end many runs before replication has been put to the test. So
// among all the other kinds, only one tree in three has them.
FaultKinds kinds_of_tree(const Plan& plan, std::int64_t index) {
  const bool has_every_kind = (default_fault_kinds() & ~plan.faults).none();
  return has_every_kind && index % 3 != 2 ? plan.faults & ~life_cycle_kinds() : plan.faults;
}

// One tree in four, so that some have the faults of a cluster's life too.
Workloads workloads_of_tree(std::int64_t index) {
  return index % 4 == 3 ? Workloads::transactions_and_compaction : Workloads::plain;
}

class Tree {
 public:
  Tree(const Plan& plan, std::int64_t index, const ShouldStop& should_stop,
       const OnDiscovery& on_discovery)
      : plan_(&plan),
        index_(index),
        kinds_(kinds_of_tree(plan, index)),
        should_stop_(&should_stop),
        on_discovery_(&on_discovery),
        dice_(sim::Random{plan.seed}.stream("tree").stream(static_cast<std::uint64_t>(index))) {}

  void play_drill(const Drill& drill) {
    subject_ = drill.subject;
    play_root(plan_->subject(subject_), &drill);
    turns_.clear();
    for (const scenario::Step& step : drill.steps)
      ++report_.tally.faults.at(raw(*kind_of(step.action)));
    ++report_.tally.zone_losses;
  }

  // Trees take the subjects in turn.
  void play_drawn_run() {
    subject_ = plan_->scenario ? static_cast<std::size_t>(index_) % plan_->subject_count() : 0;
    if (!turns_.empty() && dice_.percent(fork_percent)) {
      Branch branch = fork();
      play(branch, true);
    } else {
      play_root(draw_start(*plan_, subject_, dice_, kinds_, workloads_of_tree(index_)), nullptr);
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
  void play_root(const scenario::Scenario& start, const Drill* drill) {
    std::optional<Branch> branch;
    try {
      const Allowance allowance = drill != nullptr ? Allowance{} : draw_allowance(start);
      branch.emplace(start, new_dice(), kinds_, allowance, *should_stop_);
      if (drill != nullptr) branch->add_only(drill->steps);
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
    branch.diverge(new_dice(), kinds_);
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
    Tally tally;  // a run counts once its violations have their names
    try {
      const cluster::Result result = branch.play(
          [this](const Branch& at_turn, std::uint64_t state) { keep_if_new(at_turn, state); },
          tally);
      if (dice_.below(runs_per_repeat) == 0) repeat(result, is_fork);
      count_permitted(result, tally);
      std::vector<Discovery> found = discover(result, plan_->goal, *should_stop_);
      count_causes(found, tally);
      for (Discovery& each : found) add_for_subject(std::move(each));
    } catch (const std::exception& bug) {
      tally.runs = 1;
      add(discover_assertion(branch.simulation().scenario(), bug.what()));
    }
    report_.tally += tally;
  }

  void count_permitted(const cluster::Result& result, Tally& tally) const {
    const auto behind =
        std::ranges::count(result.findings, FindingKind::left_behind, &audit::Finding::kind);
    tally.left_behind += static_cast<int>(behind > 0);
    tally.excused +=
        static_cast<int>(result.verdict == Verdict::permitted_loss &&
                         behind < std::ssize(result.findings) && !is_fair(result, plan_->goal));
  }

  static void count_causes(const std::vector<Discovery>& found, Tally& tally) {
    for (const Discovery& each : found) {
      if (each.known_bug) tally.known_bugs.at(raw(each.known_bug->fix)) = 1;
      if (each.is_unexplained()) tally.unexplained = 1;
    }
  }

  // A representative has other topics only for its clients' sake, and they have classes of their
  // own.
  void add_for_subject(Discovery discovery) {
    if (subject_ < plan_->classes.size()) {
      const PartitionClass& played = plan_->classes[subject_];
      if (discovery.symptom.topic.empty() || discovery.symptom.topic == played.example.topic) {
        discovery.partition_class = subject_;
        discovery.topics = played.topics;
      } else if (!discovery.symptom.is_violation()) {
        return;
      }
    }
    if (discovery.symptom.permitted_by ==
        Permit::controller_storage) {  // which is no topic's fault
      for (const PartitionClass& each : plan_->classes) add_topics(discovery, each.topics);
    }
    add(std::move(discovery));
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
    if (std::ranges::count(known, discovery.key(), &Discovery::key) > 0) return;
    if (*on_discovery_) (*on_discovery_)(discovery);
    known.push_back(std::move(discovery));
  }

  const Plan* plan_;
  std::int64_t index_;
  FaultKinds kinds_;
  std::size_t subject_ = 0;  // of the run that is being played
  const ShouldStop* should_stop_;
  const OnDiscovery* on_discovery_;
  Dice dice_;
  std::set<std::uint64_t> states_;
  std::vector<std::unique_ptr<const Branch>> turns_;  // oldest first
  TreeReport report_;
};

}  // namespace

TreeReport explore_tree(const Plan& plan, std::int64_t index, std::int64_t runs,
                        const std::vector<Drill>& drills, const ShouldStop& should_stop,
                        const OnDiscovery& on_discovery) {
  Tree tree{plan, index, should_stop, on_discovery};
  const std::int64_t first = index * runs_per_tree;
  try {
    for (std::int64_t run = first; run < first + runs; ++run) {
      if (should_stop()) throw Cancelled{};
      if (run < std::ssize(drills)) {
        tree.play_drill(drills[static_cast<std::size_t>(run)]);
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
