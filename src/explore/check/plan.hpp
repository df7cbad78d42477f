// A timeline that upgrades a cluster or takes servers out of it is a plan. Is it safe?
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "explore/check/hazard.hpp"
#include "run/result.hpp"

namespace highwater::check {

struct PlanProblem {
  // The gravest first.
  enum class Kind : std::uint8_t {
    destroyed,      // `partitions` had all their replicas on `nodes`, which are gone
    loss,           // of `count` acknowledged records of `partitions`
    possible_loss,  // none in this run, but a restart at another moment loses records there
    metadata_loss,
    skips,        // groups pass over `count` records of `partitions`
    refused,      // `step`
    server_down,  // `nodes`, for `exit`. With none, they never get through their start
    failed_directory,
    lost_voter,  // `nodes` are gone, and still in the quorum
    no_controller,
    unfinished,     // `step`
    not_restarted,  // so `nodes` have not taken up their upgrade
    // How `partitions` are left. `nodes` are those of their replicas that are gone.
    offline,
    under_min_isr,
    under_replicated,
    cut_off,             // `nodes`, which are clients
    unsupported_client,  // likewise. They got through, but Kafka does not promise that
    outage,              // `partitions` are offline or below min ISR on the way, for at most `time`
    failed_sends,        // of `nodes`, on the way
  };

  Kind kind{};
  std::vector<scenario::PartitionName> partitions;
  std::vector<NodeId> nodes;
  std::int64_t count = 0;
  std::optional<std::uint32_t> step;
  std::optional<ExitReason> exit;
  bool ends_only_raft_thread = false;
  Duration time{};
  bool fails = true;  // if not, the gate lets it pass

  [[nodiscard]] bool is_temporary() const { return kind >= Kind::outage; }
};

// One run of a plan on the whole cluster.
struct Rehearsal {
  std::shared_ptr<const cluster::Result> result;  // its scenario replays it
  std::vector<PlanProblem> problems;
  std::optional<Duration> takes;  // from its first step. None if it does not get to its end
  std::int64_t load_divisor = 1;  // a long one is played at a lighter load
  std::optional<scenario::Scenario> leaves;  // the cluster, if there is only one

  [[nodiscard]] bool is_safe() const { return std::ranges::none_of(problems, &PlanProblem::fails); }
};

// A change to a plan that is not safe, and what came of that.
struct PlanAdvice {
  enum class Kind : std::uint8_t { drain, pin_protocol };

  Kind kind{};
  SiteId site{};
  std::vector<BrokerId> drained;
  std::vector<scenario::Server> new_brokers;
  std::vector<scenario::ReassignmentPlan::Move> moves;
  bool awaits_moves = false;  // the plan's own
  Release protocol;
  scenario::Scenario plan;
  Rehearsal rehearsal;
};

struct PlanFindings {
  Rehearsal rehearsal;
  std::optional<PlanAdvice> advice;
  bool hazards_come_after = false;  // they are played on the cluster that it leaves

  // The hazards' own advice is to mend a possible loss.
  [[nodiscard]] bool is_safe_after_advice() const {
    return std::ranges::all_of(
        (advice ? advice->rehearsal : rehearsal).problems, [](const PlanProblem& each) {
          return !each.fails || each.kind == PlanProblem::Kind::possible_loss;
        });
  }
};

[[nodiscard]] bool has_plan(const scenario::Scenario& scenario);
// Only the steps that add brokers or topics, or alter configs, stay.
[[nodiscard]] scenario::Scenario without_plan(scenario::Scenario scenario);
// Whether it stops a server, or moves a leader.
[[nodiscard]] bool moves_leaders(const scenario::Scenario& scenario);

}  // namespace highwater::check
