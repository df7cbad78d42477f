#include "explore/check/rehearsal.hpp"

#include <algorithm>

#include "explore/check/examiner.hpp"
#include "explore/check/plan_pilot.hpp"
#include "explore/fuzz/representative.hpp"
#include "explore/fuzz/users_scenario.hpp"
#include "kafka/config/keys.hpp"
#include "run/variations.hpp"
#include "scenario/config_edits.hpp"
#include "scenario/releases.hpp"

namespace highwater::check {
namespace {

using cluster::Result;
using scenario::Scenario;
using ProblemKind = PlanProblem::Kind;

// Some seconds of work.
constexpr std::int64_t most_records_rehearsed = 300'000;
constexpr std::int64_t slowest_rate = 1'000'000;  // one a second

bool reads_a_backlog(const Scenario& scenario, const scenario::Consumer& consumer) {
  return std::ranges::any_of(scenario.topics, [&](const scenario::Topic& topic) {
    return topic.size > 0 && contains(consumer.topics, topic.name);
  });
}

// One that stopped early would not show that it is cut off. A heavy burst is no steady load,
// though.
void keep_writing(scenario::Producer& producer) {
  constexpr Bytes most_each_second = 1'000'000;
  if (scale_up(producer.records_per_million_seconds, producer.record_size, 1'000'000) >
      most_each_second)
    return;
  producer.until.reset();
  producer.records.reset();
}

// Every partition is in use, and the consumers have long since read what the logs held.
Scenario in_use(Scenario scenario) {
  std::ranges::for_each(scenario.producers, keep_writing);
  const std::size_t own = scenario.producers.size();
  explore::add_missing_writers(scenario);
  for (scenario::Producer& writer : std::span{scenario.producers}.subspan(own)) {
    writer.name = explore::unused_name(scenario, "assumed-writer");
    writer.keys = 1'000'000;
  }
  for (scenario::Consumer& consumer : scenario.consumers) {
    if (reads_a_backlog(scenario, consumer))
      scenario::put_entries(consumer.config, {{keys::auto_offset_reset, "latest"}});
  }
  return scenario;
}

Scenario with_load_divided(Scenario scenario, std::int64_t divisor) {
  for (scenario::Producer& producer : scenario.producers) {
    std::int64_t& rate = producer.records_per_million_seconds;
    if (rate > 0) rate = std::max(rate / divisor, slowest_rate);
  }
  return scenario;
}

bool is_of_clients(const PlanProblem& problem) {
  return problem.kind == ProblemKind::cut_off || problem.kind == ProblemKind::failed_sends;
}

// Those that do not work without the plan either are not its fault, and nor is an assumed one.
void excuse_clients(std::vector<PlanProblem>& problems, const Scenario& plan, const Result& result,
                    cluster::Listener& ticked) {
  if (std::ranges::none_of(problems, is_of_clients)) return;
  const Scenario& played = *result.scenario;
  PlanPilot control{without_plan(played), &ticked};
  control.play(unlimited);
  std::set<std::string> excused;
  for (const scenario::Producer& each : std::span{played.producers}.subspan(plan.producers.size()))
    excused.insert(each.name);
  for (const PlanProblem& each : control.ailments()) {
    for (const NodeId node : each.nodes) excused.insert(control.cluster().layout().name_of(node));
  }
  for (PlanProblem& problem : problems) {
    if (is_of_clients(problem))
      std::erase_if(problem.nodes,
                    [&](NodeId node) { return excused.contains(result.layout->name_of(node)); });
  }
  std::erase_if(problems,
                [](const PlanProblem& each) { return is_of_clients(each) && each.nodes.empty(); });
}

class PlanJudge {
 public:
  PlanJudge(const Result& result, const Gate& gate, std::vector<PlanProblem> ailments)
      : result_(&result), gate_(&gate), problems_(std::move(ailments)) {}

  std::vector<PlanProblem> judge(const std::vector<scenario::PartitionName>& at_risk,
                                 const cluster::Cluster& at_end) && {
    add_losses();
    for (const scenario::PartitionName& partition : at_risk)
      add_partition(ProblemKind::possible_loss, partition, !is_accepted(partition));
    add_skips();
    add_outages();
    add_unsupported_clients();
    add_failed_sends();
    add_failed_steps();
    if (!has(ProblemKind::unfinished)) add_waiting_upgrades(at_end);
    std::ranges::stable_sort(problems_, {}, &PlanProblem::kind);
    return std::move(problems_);
  }

 private:
  [[nodiscard]] const cluster::Layout& layout() const { return *result_->layout; }
  [[nodiscard]] bool has(ProblemKind kind) const {
    return std::ranges::count(problems_, kind, &PlanProblem::kind) > 0;
  }
  [[nodiscard]] bool is_named(NodeId node) const {
    return std::ranges::any_of(problems_,
                               [&](const PlanProblem& each) { return contains(each.nodes, node); });
  }
  [[nodiscard]] bool is_accepted(const scenario::PartitionName& partition) const {
    return gate_->accepts(Hazard::rolling_restart, partition.topic);
  }
  [[nodiscard]] bool is_among(std::initializer_list<ProblemKind> kinds,
                              const scenario::PartitionName& partition) const {
    return std::ranges::any_of(problems_, [&](const PlanProblem& each) {
      return contains(kinds, each.kind) && contains(each.partitions, partition);
    });
  }

  // Null if worse is known of that partition.
  PlanProblem* add_partition(ProblemKind kind, const scenario::PartitionName& partition,
                             bool fails) {
    using enum ProblemKind;
    if (is_among({destroyed}, partition) ||
        (kind == possible_loss && is_among({loss}, partition)) ||
        (kind == outage && is_among({offline, under_min_isr}, partition)))
      return nullptr;
    auto problem = std::ranges::find_if(problems_, [&](const PlanProblem& each) {
      return each.kind == kind && each.fails == fails;
    });
    if (problem == problems_.end())
      problem = problems_.insert(problem, {.kind = kind, .fails = fails});
    if (!contains(problem->partitions, partition)) problem->partitions.push_back(partition);
    return &*problem;
  }

  void add_losses() {
    for (const audit::Finding& finding : result_->findings) {
      if (!is_loss(finding) && finding.kind != FindingKind::torn_transaction) continue;
      const scenario::PartitionName partition = layout().partition_name(finding.partition.value());
      PlanProblem* problem = add_partition(ProblemKind::loss, partition, !is_accepted(partition));
      if (problem != nullptr && finding.kind != FindingKind::committed_loss)
        problem->count += finding.count;
    }
    if (!result_->forgotten.empty() ||
        std::ranges::count(result_->findings, FindingKind::metadata_divergence,
                           &audit::Finding::kind) > 0)
      problems_.push_back({ProblemKind::metadata_loss});
  }

  // One that reads a backlog goes to the end of the log only in this run.
  void add_skips() {
    const Scenario& scenario = *result_->scenario;
    for (const audit::Episode& episode : result_->episodes) {
      if (episode.kind != audit::Episode::Kind::skipped || !episode.group ||
          reads_a_backlog(scenario, scenario.consumers[layout().node(episode.consumer).index]))
        continue;
      const scenario::PartitionName partition = layout().partition_name(episode.partition);
      if (PlanProblem* problem =
              add_partition(ProblemKind::skips, partition, !is_accepted(partition)))
        problem->count += episode.count;
    }
  }

  // A failover is none.
  void add_outages() {
    for (const cluster::PartitionStatus& each : result_->status.partitions) {
      const Duration time = std::max(each.offline, each.under_min_isr);
      if (time < 1s) continue;
      const scenario::PartitionName partition = layout().partition_name(each.id);
      const bool fails =
          contains(gate_->available, Hazard::rolling_restart) && !is_accepted(partition);
      if (PlanProblem* problem = add_partition(ProblemKind::outage, partition, fails))
        problem->time = std::max(problem->time, time);
    }
  }

  void add_failed_sends() {
    PlanProblem problem{.kind = ProblemKind::failed_sends,
                        .fails = contains(gate_->available, Hazard::rolling_restart)};
    for (const cluster::ProducerStatus& each : result_->status.producers) {
      if (each.account.records.failed > 0 && !is_named(each.id)) problem.nodes.push_back(each.id);
    }
    if (!problem.nodes.empty()) problems_.push_back(std::move(problem));
  }

  // Steps that wait behind one that is stuck are no news. Kafka calls a needless election an error.
  void add_failed_steps() {
    for (const cluster::AdminResult& call : result_->admin) {
      const scenario::Step& step = result_->scenario->timeline[call.step];
      if (!call.finished_at || *call.finished_at > result_->status.at) {
        problems_.push_back({.kind = ProblemKind::unfinished, .step = call.step});
      } else if (call.answer.error != Error::none &&
                 !std::holds_alternative<scenario::Elect>(step.action)) {
        problems_.push_back({.kind = ProblemKind::refused, .step = call.step});
      }
    }
    for (const cluster::ExpectationResult& each : result_->expectations) {
      if (!each.ok && each.step && !has(ProblemKind::unfinished))
        problems_.push_back({.kind = ProblemKind::unfinished, .step = each.step});
    }
  }

  // A run goes only by the versions of Fetch, which some older clients do share with Kafka 4.
  void add_unsupported_clients() {
    const Scenario& scenario = *result_->scenario;
    const auto is_unsupported = [&](const cluster::NodeInfo& node) {
      if (!node.is_client()) return false;
      const ClientBuild build = node.kind == cluster::NodeKind::producer
                                    ? scenario.producers[node.index].build()
                                    : scenario.consumers[node.index].build();
      const std::vector<Release> releases = releases_in(scenario, node.site);
      return !releases.front().reaches("4.0") && releases.back().reaches("4.0") &&
             build.is_java() && !build.release_on(releases.front()).reaches("2.1");
    };
    PlanProblem problem{ProblemKind::unsupported_client, {}, layout().nodes_where(is_unsupported)};
    std::erase_if(problem.nodes, [&](NodeId node) { return is_named(node); });
    if (!problem.nodes.empty()) problems_.push_back(std::move(problem));
  }

  void add_waiting_upgrades(const cluster::Cluster& at_end) {
    PlanProblem problem{
        ProblemKind::not_restarted, {}, layout().nodes_of(cluster::NodeKind::server)};
    std::erase_if(problem.nodes, [&](NodeId node) {
      const cluster::Refits& refits = at_end.nodes.refits();
      return refits.present(node) == refits.next(node) || at_end.nodes.is_down(node);
    });
    if (!problem.nodes.empty()) problems_.push_back(std::move(problem));
  }

  const Result* result_;
  const Gate* gate_;
  std::vector<PlanProblem> problems_;
};

// Nobody uses a topic that is gone.
std::optional<Scenario> cluster_left_by(const Scenario& plan, const PlanPilot& pilot) {
  if (plan.names_clusters()) return std::nullopt;
  Scenario left = pilot.tracker().present(plan, pilot.cluster());
  for (const auto& [name, size] : scenario::Inventory{plan}.sizes()) {
    if (std::ranges::count(left.topics, name, &scenario::Topic::name) == 0)
      cluster::take_from_clients(left, name);
  }
  if (left.topics.empty() || !explore::has_sound_servers(left)) return std::nullopt;
  return left;
}

// A run must know its duration to count its losses, so it is played again once that is known.
Rehearsal conclude_rehearsal(const Scenario& plan, Scenario played, const PlanPilot& pilot,
                             const Gate& gate, const std::vector<scenario::PartitionName>& at_risk,
                             cluster::Listener& ticked) {
  played.duration = pilot.cluster().now().time_since_epoch();
  played.experiment.longest_settling = 10min;
  cluster::TickListener listener{&ticked};
  const auto result =
      std::make_shared<const Result>(cluster::Simulation{std::move(played)}.finish(&listener));
  std::vector<PlanProblem> problems =
      PlanJudge{*result, gate, pilot.ailments()}.judge(at_risk, pilot.cluster());
  excuse_clients(problems, plan, *result, ticked);
  return {.result = result,
          .problems = std::move(problems),
          .takes = pilot.takes(),
          .leaves = cluster_left_by(plan, pilot)};
}

}  // namespace

Rehearsal rehearse(const Scenario& plan, const Gate& gate,
                   const std::vector<scenario::PartitionName>& at_risk, cluster::Listener& ticked) {
  const Scenario whole = in_use(plan);
  for (std::int64_t divisor = 1;; divisor *= 10) {
    const Scenario played = with_load_divided(whole, divisor);
    const bool is_lightest = played == with_load_divided(whole, 10 * divisor);
    try {
      PlanPilot pilot{played, &ticked};
      if (!pilot.play(is_lightest ? unlimited : most_records_rehearsed)) continue;
      Rehearsal rehearsal = conclude_rehearsal(plan, played, pilot, gate, at_risk, ticked);
      rehearsal.load_divisor = divisor;
      return rehearsal;
    } catch (const std::logic_error& bug) {
      throw TrialBug{bug, played};
    }
  }
}

}  // namespace highwater::check
