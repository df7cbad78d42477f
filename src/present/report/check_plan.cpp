// What came of a plan, in words.
#include <fmt/format.h>

#include <algorithm>

#include "present/report/check.hpp"
#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"

namespace highwater::report {
namespace {

using check::PlanProblem;

constexpr auto plan_problem_names = std::to_array<std::string_view>(
    {"destroyed", "loss", "possible-loss", "metadata-loss", "skips", "refused", "server-down",
     "failed-directory", "lost-voter", "no-controller", "unfinished", "not-restarted", "offline",
     "under-min-isr", "under-replicated", "cut-off", "unsupported-client", "outage",
     "failed-sends"});
static_assert(plan_problem_names.size() == raw(PlanProblem::Kind::failed_sends) + 1);

struct ProblemWords {
  std::string what;
  std::string hint;
};

class ProblemTeller {
 public:
  ProblemTeller(const cluster::Result& result, const PlanProblem& problem)
      : result_(&result), problem_(&problem) {}

  [[nodiscard]] ProblemWords tell() const {
    switch (problem_->kind) {
      using enum PlanProblem::Kind;
      case destroyed:
        return {fmt::format("Every record is lost in {}. The only replicas were on {}",
                            partitions(), nodes())};
      case loss:
        return {problem_->count == 0
                    ? "Committed offsets or records are lost in " + partitions()
                    : fmt::format("It loses {} in {}",
                                  counted(problem_->count, "acknowledged record"), partitions())};
      case possible_loss:
        return {"A restart or a change of leader at a bad moment loses acknowledged records in " +
                    partitions(),
                "See the advice on rolling-restart"};
      case metadata_loss: return {"The quorum loses committed metadata"};
      case skips:
        return {fmt::format("Groups never process {} of {}", counted(problem_->count, "record"),
                            partitions())};
      case refused: return tell_refusal();
      case server_down: return tell_downfall();
      case failed_directory:
        return {fmt::format("A log directory of {} {}, and stays offline", nodes(),
                            problem_->exit == ExitReason::disk_full ? "fills up" : "fails")};
      case lost_voter:
        return {fmt::format("The quorum still counts on {}, which can no longer vote", nodes()),
                "Take a voter out of the quorum before it goes"};
      case no_controller: return {"The cluster is left without a controller"};
      case unfinished: return {tell_standstill()};
      case not_restarted:
        return {fmt::format("Nothing restarts {}, so the upgrade does not take effect", nodes()),
                "Add a rolling_restart"};
      case offline: return tell_remains("offline");
      case under_min_isr: return tell_remains("below min ISR");
      case under_replicated: return tell_remains("under-replicated");
      case cut_off: return tell_cut_off();
      case unsupported_client:
        return {fmt::format("Kafka 4 supports Java clients only from 2.1, which leaves out {}",
                            nodes()),
                "Upgrade such a client first"};
      case failed_sends: return {fmt::format("On the way, some sends of {} fail", nodes())};
      case outage: break;
    }
    return {fmt::format("On the way, it takes {} offline or below min ISR, for up to {} in all",
                        partitions(), about_text(problem_->time))};
  }

 private:
  // "orders-0", or "12 partitions of orders and payments"
  [[nodiscard]] std::string partitions() const {
    if (problem_->partitions.size() == 1) return printable(to_text(problem_->partitions.front()));
    std::set<std::string> topics;
    for (const scenario::PartitionName& each : problem_->partitions)
      topics.insert(printable(each.topic));
    return fmt::format("{} of {}", counted(std::ssize(problem_->partitions), "partition"),
                       enumerated(std::vector(topics.begin(), topics.end())));
  }

  [[nodiscard]] std::string nodes() const {
    std::vector<std::string> names;
    names.reserve(problem_->nodes.size());
    for (const NodeId node : problem_->nodes)
      names.push_back(printable(result_->layout->name_of(node)));
    return enumerated(names);
  }

  [[nodiscard]] const scenario::Action& action() const {
    return result_->scenario->timeline[problem_->step.value()].action;
  }
  [[nodiscard]] std::string step() const {
    return fmt::format("{} (/timeline/{})", name_of(action()), problem_->step.value());
  }
  // Null if the step was never played.
  [[nodiscard]] const cluster::AdminResult* call() const {
    const auto found =
        std::ranges::find(result_->admin, problem_->step, &cluster::AdminResult::step);
    return found == result_->admin.end() ? nullptr : &*found;
  }

  [[nodiscard]] ProblemWords tell_refusal() const {
    const AdminFinished& answer = call()->answer;
    std::string message = printable(answer.message);
    if (message.ends_with('.')) message.pop_back();
    const bool is_early = message.find("only supports versions") != std::string::npos;
    return {fmt::format("Kafka answers {} with {}{}", step(), name_of(answer.error),
                        message.empty() ? "" : ": " + message),
            is_early ? "Every controller, and every broker that is still registered, must first "
                       "run a release that has that level"
                     : ""};
  }

  [[nodiscard]] std::string tell_standstill() const {
    if (call() == nullptr) return fmt::format("The plan never gets to do {}", step());
    return fmt::format(
        "The plan never gets past {}{}", step(),
        call()->waiting ? ", which is " + tell_wait(*result_, *call()->waiting) : "");
  }

  [[nodiscard]] ProblemWords tell_downfall() const {
    const std::string who = nodes();
    if (!problem_->exit) return {fmt::format("The start of {} never completes", who)};
    const Narrator narrator{*result_};
    const Fact end = problem_->ends_only_raft_thread ? Fact{RaftThreadDied{*problem_->exit}}
                                                     : Fact{ProcessEnded{*problem_->exit}};
    const cluster::Happening exit{{{}, problem_->nodes.front(), end}};
    return {fmt::format("It leaves {} unable to run, since {}", who, narrator.tell(exit)),
            problem_->exit == ExitReason::disk_full ? "Make room on those disks first" : ""};
  }

  [[nodiscard]] ProblemWords tell_remains(std::string_view how) const {
    return {fmt::format(
        "It leaves {} {} for good{}", partitions(), how,
        problem_->nodes.empty() ? "" : ". Nothing replaces the replicas that were on " + nodes())};
  }

  [[nodiscard]] ProblemWords tell_cut_off() const {
    const bool is_too_old =
        std::ranges::any_of(result_->happenings, [&](const cluster::Happening& each) {
          const auto* refused = audit::fact_in<VersionRefused>(each.moment);
          const auto* seen = audit::fact_in<ClientSawError>(each.moment);
          return (refused != nullptr && !refused->sender) ||
                 (seen != nullptr && seen->error == Error::unsupported_version);
        });
    return {
        fmt::format("Afterwards {} can no longer {}", nodes(), verb_for_clients()),
        is_too_old
            ? "The brokers lack the versions of requests that such a client sends. Upgrade it first"
            : ""};
  }

  [[nodiscard]] std::string_view verb_for_clients() const {
    const auto writers =
        std::ranges::count(problem_->nodes, cluster::NodeKind::producer,
                           [&](NodeId node) { return result_->layout->node(node).kind; });
    if (writers == 0) return "read";
    return writers == std::ssize(problem_->nodes) ? "write" : "write or read";
  }

  const cluster::Result* result_;
  const PlanProblem* problem_;
};

}  // namespace

std::string_view name_of(PlanProblem::Kind kind) {
  return plan_problem_names.at(raw(kind));
}

std::string about_text(Duration time) {
  if (time < 100s) return rough_text(time);
  if (time < 100min) return counted((time + 30s) / 1min, "minute");
  return time < 48h ? counted((time + 30min) / 1h, "hour") : counted((time + 12h) / 24h, "day");
}

std::string tell_problem(const check::Rehearsal& rehearsal, const PlanProblem& problem) {
  const auto [what, hint] = ProblemTeller{*rehearsal.result, problem}.tell();
  const bool is_waived = !problem.fails && !problem.is_temporary();
  return fmt::format("{}.{}{}", what, is_waived ? " That is accepted." : "",
                     hint.empty() || is_waived ? "" : " " + hint + ".");
}

std::string plan_headline(const check::Rehearsal& rehearsal) {
  if (!rehearsal.is_safe()) return "The plan is not safe.";
  const std::vector<PlanProblem>& problems = rehearsal.problems;
  return fmt::format(
      "The plan {}{}, and takes {}.",
      std::ranges::all_of(problems, &PlanProblem::is_temporary) ? "is safe"
                                                                : "is safe, except as accepted",
      std::ranges::any_of(problems, &PlanProblem::is_temporary) ? ", but for an outage on the way"
                                                                : "",
      about_text(rehearsal.takes.value_or(Duration{})));
}

std::string tell_after_plan_advice(const check::PlanAdvice& advice) {
  std::string text = "It was played again with that. " + plan_headline(advice.rehearsal);
  for (const PlanProblem& problem : advice.rehearsal.problems)
    text += " " + tell_problem(advice.rehearsal, problem);
  return text;
}

}  // namespace highwater::report
