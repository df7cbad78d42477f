#include "explore/check/plan_advice.hpp"
#include "explore/check/rehearsal.hpp"
#include "explore/stop.hpp"
#include "present/report/check.hpp"
#include "scenario/releases.hpp"
#include "scenario/settings.hpp"
#include "tests/support/play.hpp"

namespace highwater::check {
namespace {

constexpr const char* three_copies =
    R"("topics": [{"name": "t", "assignment": [[1, 2, 3], [2, 3, 1]], "config": {"min.insync.replicas": 2}}])";
constexpr const char* roll_to_4_4 =
    R"({"at": "10s", "do": "rolling_restart", "nodes": ["controllers", "brokers"], "kafka": "4.4"})";

scenario::Scenario plan_of(const std::string& cluster, const std::string& steps,
                           const std::string& topics = three_copies) {
  return cluster::with_placement(test::parse("{" + cluster + (cluster.empty() ? "" : ", ") +
                                             topics + R"(, "timeline": [)" + steps + "]}"));
}

Rehearsal rehearsed(const scenario::Scenario& plan, const Gate& gate = {}) {
  explore::Stoppable listener{explore::never_stop};
  return rehearse(plan, gate, {}, listener);
}

// "offline t-0 broker-3; refused"
std::string problems_in(const Rehearsal& rehearsal) {
  std::string text;
  for (const PlanProblem& problem : rehearsal.problems) {
    text.append(text.empty() ? "" : "; ").append(report::name_of(problem.kind));
    for (const auto& partition : problem.partitions) text += " " + to_text(partition);
    for (const NodeId node : problem.nodes) text += " " + rehearsal.result->layout->name_of(node);
  }
  return text;
}

Findings plan_checked(const scenario::Scenario& plan) {
  return run_check(plan, {}, 2, [](const Progress&) {});
}

TEST_CASE("A removal without a drain harms each partition by its number of replicas") {
  const scenario::Scenario plan = plan_of(
      R"("cluster": {"brokers": 4})", R"({"at": "10s", "do": "remove_broker", "id": 3})",
      R"("topics": [{"name": "t", "assignment": [[3], [3, 1], [1, 2, 3], [1, 2, 4]], "config": {"min.insync.replicas": 2}}])");
  const Rehearsal rehearsal = rehearsed(plan);
  CHECK(problems_in(rehearsal) ==
        "destroyed t-0 broker-3; under-min-isr t-1 broker-3; under-replicated t-2 broker-3");
  const PlanAdvice advice = advice_on(plan, rehearsal).value();
  CHECK(advice.moves.size() == 3);
  CHECK(advice.new_brokers.empty());
  CHECK(problems_in(rehearsed(advice.plan)).empty());
}

TEST_CASE("A drain keeps replicas in racks of their own, and takes a new broker if it must") {
  const std::string removal = R"({"at": "10s", "do": "remove_broker", "id": 3})";
  const scenario::Scenario wide =
      plan_of(R"("cluster": {"brokers": 6, "racks": ["a", "b", "c"]})", removal);
  CHECK(advice_on(wide, rehearsed(wide)).value().moves.at(0).replicas ==
        BrokerList{BrokerId{1}, BrokerId{2}, BrokerId{6}});
  const scenario::Scenario narrow = plan_of("", removal);
  const PlanAdvice advice = advice_on(narrow, rehearsed(narrow)).value();
  CHECK(advice.new_brokers.size() == 1);
  CHECK(rehearsed(advice.plan).is_safe());
}

TEST_CASE("A drain takes as long as its topic's size makes it, whatever the duration") {
  const auto with_removal = [](const std::string& when) {
    return plan_of("",
                   R"({"at": "10s", "do": "reassign", "partition": "t-0", "replicas": [1]}, {)" +
                       when + R"("do": "remove_broker", "id": 3})",
                   R"("topics": [{"name": "t", "assignment": [[3]], "size": "100GB"}])");
  };
  const Rehearsal patient = rehearsed(with_removal(""));
  CHECK(patient.is_safe());
  CHECK(patient.takes > 500s);  // at the disk's 200MB/s
  const scenario::Scenario hasty = with_removal(R"("at": "50s", )");
  const Rehearsal rehearsal = rehearsed(hasty);
  CHECK(problems_in(rehearsal) == "destroyed t-0 broker-3; unfinished");
  const PlanAdvice advice = advice_on(hasty, rehearsal).value();
  CHECK((advice.awaits_moves && advice.moves.empty()));
  CHECK(rehearsed(advice.plan).is_safe());
}

TEST_CASE("A drain that fills the other disks is not safe") {
  const Rehearsal rehearsal =
      rehearsed(plan_of(R"("cluster": {"disk": {"capacity": "3GB"}})",
                        R"({"at": "10s", "do": "reassign", "partition": "t-0", "replicas": [2]})",
                        R"("topics": [{"name": "t", "assignment": [[1], [2]], "size": "4GB"}])"));
  CHECK(problems_in(rehearsal).starts_with("server-down broker-2"));
  CHECK(rehearsal.problems.at(0).exit == ExitReason::disk_full);
}

TEST_CASE("A server that loses its raft thread is not told like one that goes on to halt") {
  const auto told_of = [](const std::string& node) {
    const Rehearsal rehearsal = rehearsed(plan_of(
        R"("kafka": "3.3")",
        R"({"at": "10s", "do": "resize_disk", "capacity": "1KB", "nodes": ")" + node + R"("})"));
    return report::tell_problem(rehearsal, rehearsal.problems.at(0));
  };
  CHECK(told_of("controller-1").find("loses its raft thread") != std::string::npos);
  CHECK(told_of("broker-1").find("halts") != std::string::npos);
}

TEST_CASE("Kafka refuses a metadata.version that its controllers lack") {
  const Rehearsal rehearsal = rehearsed(
      plan_of(R"("kafka": "3.9")", R"({"at": "10s", "do": "rolling_restart", "kafka": "4.4"},
      {"do": "set_feature", "feature": "metadata.version", "level": "4.4"})"));
  REQUIRE(problems_in(rehearsal) == "refused");
  CHECK(report::tell_problem(rehearsal, rehearsal.problems[0])
            .starts_with("Kafka answers set_feature (/timeline/1) with INVALID_UPDATE_VERSION"));
}

TEST_CASE("A broker that cannot start on an older release stops the roll") {
  CHECK(problems_in(
            rehearsed(plan_of("", R"({"at": "10s", "do": "rolling_restart", "kafka": "3.9"})"))) ==
        "server-down broker-1; unfinished; under-replicated t-0 t-1");
}

TEST_CASE("An upgrade needs a restart, by a roll or by hand") {
  const std::string upgrade =
      R"({"at": "10s", "do": "upgrade", "nodes": "broker-1", "kafka": "4.4"})";
  CHECK(problems_in(rehearsed(plan_of(R"("kafka": "4.1")", upgrade))) == "not-restarted broker-1");
  const Rehearsal by_hand = rehearsed(plan_of(
      R"("kafka": "4.1")", upgrade + R"(, {"do": "stop", "nodes": "broker-1", "for": "5s"})"));
  CHECK(by_hand.is_safe());
  CHECK(name_of(by_hand.leaves.value().kafka) == "4.4");
  CHECK(name_of(by_hand.leaves->cluster.brokers.at(1).kafka.value()) == "4.1");
}

TEST_CASE("With ZooKeeper, an upgrade needs its protocol pinned") {
  const scenario::Scenario plan =
      plan_of(R"("kafka": "2.2")", R"({"at": "10s", "do": "rolling_restart", "kafka": "2.8"})");
  const Rehearsal rehearsal = rehearsed(plan);
  CHECK_FALSE(rehearsal.takes);
  const PlanAdvice advice = advice_on(plan, rehearsal).value();
  CHECK(name_of(advice.protocol) == "2.2");
  const Rehearsal pinned = rehearsed(advice.plan);
  CHECK(pinned.takes);
  CHECK_FALSE(rules_of(pinned.leaves.value()).alter_partition);
}

TEST_CASE("Only clients that the plan cuts off are blamed on it") {
  const Rehearsal rehearsal = rehearsed(plan_of(R"("kafka": "3.9",
      "producers": [{"name": "ancient", "topic": "t", "rate": 5, "version": "0.10.2", "config": {"acks": "all"}},
                    {"name": "old", "topic": "t", "rate": 5, "version": "2.0", "config": {"acks": "all"}},
                    {"name": "fine", "topic": "t", "rate": 5},
                    {"name": "oversized", "topic": "t", "rate": 1, "record_size": "2MB"}],
      "consumers": [{"name": "reader", "topic": "t", "version": "0.10.2"}])",
                                                roll_to_4_4));
  CHECK(problems_in(rehearsal) == "cut-off ancient reader; unsupported-client old");
}

TEST_CASE("A producer that is stranded by new addresses is cut off, even if it stops soon after") {
  const auto with_strategy = [](const std::string& strategy) {
    return problems_in(rehearsed(plan_of(
        R"("producers": [{"name": "p", "topic": "t", "rate": 5, "until": "30s", "config": {"request.timeout.ms": 2000,
            "delivery.timeout.ms": 5000, "metadata.recovery.strategy": ")" +
            strategy + R"("}}])",
        R"({"at": "5s", "do": "change_address", "nodes": "brokers"}, {"do": "stop", "nodes": "brokers", "for": "10s"})")));
  };
  CHECK(with_strategy("none") == "cut-off p; outage t-0 t-1");
  CHECK(with_strategy("rebootstrap") == "outage t-0 t-1; failed-sends p");
}

TEST_CASE("A voter must leave the quorum before it goes") {
  const std::string join = R"({"at": "10s", "do": "add_controller", "id": 4}, )";
  const std::string stop = R"({"do": "stop", "nodes": "controller-1"})";
  CHECK(problems_in(rehearsed(plan_of("", join + stop))) == "lost-voter controller-1");
  const Rehearsal proper =
      rehearsed(plan_of("", join + R"({"do": "remove_controller", "id": 1}, )" + stop));
  CHECK(proper.is_safe());
  CHECK(proper.leaves.value().cluster.voters() ==
        std::vector{BrokerId{2}, BrokerId{3}, BrokerId{4}});
  CHECK(first_features(*proper.leaves)[Feature::kraft] == 1);
}

TEST_CASE("An outage on the way fails a plan only if a roll must keep topics available") {
  const scenario::Scenario plan = plan_of(R"("kafka": "4.1")", roll_to_4_4,
                                          R"("topics": [{"name": "t", "replication_factor": 1}])");
  const Rehearsal rehearsal = rehearsed(plan);
  CHECK(problems_in(rehearsal) == "outage t-0");
  CHECK(rehearsal.is_safe());
  CHECK_FALSE(rehearsed(plan, {.available = {Hazard::rolling_restart}}).is_safe());
}

TEST_CASE("A plan that is too long for its load is played at a lighter one") {
  const Rehearsal rehearsal = rehearsed(plan_of(
      R"("kafka": "4.1", "producers": [{"name": "p", "topic": "t", "rate": 5000, "record_size": 10}])",
      roll_to_4_4));
  CHECK(rehearsal.load_divisor == 10);
  CHECK(rehearsal.is_safe());
}

TEST_CASE("The hazards are played on what a safe plan leaves, with its features") {
  const Findings binaries = plan_checked(plan_of(R"("kafka": "3.9")", roll_to_4_4));
  CHECK(binaries.plan.value().hazards_come_after);
  CHECK_FALSE(binaries.ok());
  REQUIRE(binaries.causes.at(0).remedy == explore::Remedy::eligible_leader_replicas);
  CHECK(report::tell_cause(binaries, 0).commands.at(0).find("metadata.version=") !=
        std::string::npos);
  CHECK(binaries.ok_after_advice());
  CHECK(plan_checked(plan_of(R"("kafka": "3.9")", std::string{roll_to_4_4} + R"(,
      {"do": "set_feature", "feature": "metadata.version", "level": "4.4"},
      {"do": "set_feature", "feature": "eligible.leader.replicas.version", "level": 1})"))
            .ok());
}

TEST_CASE("A plan is not called safe because one run of it missed the moment") {
  const Findings findings = plan_checked(plan_of(
      R"("kafka": "4.1", "producers": [{"name": "p", "topic": "t", "rate": 1, "config": {"acks": 1}}])",
      roll_to_4_4));
  CHECK(problems_in(findings.plan.value().rehearsal) == "possible-loss t-0 t-1");
  CHECK(findings.causes.at(0).remedy == explore::Remedy::acks_all);
  CHECK(findings.ok_after_advice());
}

}  // namespace
}  // namespace highwater::check
