#include "explore/fuzz/users_scenario.hpp"

#include <atomic>

#include "explore/fuzz/campaign.hpp"
#include "explore/fuzz/tree.hpp"
#include "present/report/campaign.hpp"
#include "scenario/load/built_in.hpp"
#include "tests/support/play.hpp"

namespace highwater::explore {
namespace {

Plan plan_from(const scenario::Scenario& scenario) {
  Plan plan{.faults = default_fault_kinds_for_a_scenario()};
  start_from(plan, scenario);
  return plan;
}

TEST_CASE("Every built-in scenario can be fuzzed") {
  for (const scenario::BuiltIn& built_in : scenario::built_ins()) {
    INFO(built_in.name);
    const Plan plan = plan_from(test::parse(built_in.text));
    const std::vector<ZoneLoss> losses = zone_losses(plan);
    const TreeReport report =
        explore_tree(plan, 0, 3, {losses.front(), losses.back()}, [] { return false; });
    CHECK(report.tally.runs == 3);
    for (const Discovery& discovery : report.discoveries)
      CHECK(discovery.symptom.assertion.empty());
  }
}

TEST_CASE("A scenario's own faults hide no weakness") {
  const Plan plan =
      plan_from(test::valid(scenario::load("leader-crash", {.set = {"min.insync.replicas=1"}})));
  const Summary summary = run_campaign(plan, {.runs = 1});
  REQUIRE_FALSE(summary.cases.empty());
  CHECK(summary.cases[0].discovery.symptom.kind == FindingKind::acked_loss);
}

TEST_CASE("Without its faults a scenario keeps the steps that build its cluster") {
  const scenario::Scenario calm = without_faults(test::parse(R"({"topics": [{"name": "t"}],
    "timeline": [{"at": "1s", "do": "crash", "nodes": 1},
                 {"do": "add_partitions", "topic": "t", "partitions": 2},
                 {"at": "9s", "do": "rolling_restart"}]})"));
  REQUIRE(calm.timeline.size() == 1);
  CHECK(calm.timeline[0].at == 1s);
  CHECK(kind_of(calm.timeline[0].action) == FaultKind::add_partitions);
}

TEST_CASE("A safe cluster with a group survives the loss of each rack") {
  const scenario::Scenario safe = test::parse(R"({"duration": "40s",
    "cluster": {"racks": ["a", "b", "c"], "config": {"min.insync.replicas": 2, "offsets.topic.num.partitions": 2}},
    "topics": [{"name": "orders", "partitions": 2, "replication_factor": 3}],
    "producers": [{"name": "p", "topic": "orders", "rate": 5}],
    "consumers": [{"name": "c", "topic": "orders", "config": {"group.id": "g"}}]})");
  Plan plan = plan_from(safe);
  for (plan.scenario->seed = 1; plan.scenario->seed <= 4; ++plan.scenario->seed) {
    const Summary summary = run_campaign(plan, {.runs = 1});
    INFO(report::campaign_text(summary, "", {}));
    CHECK(summary.cases.empty());
    CHECK(summary.tally.zone_losses == summary.zone_losses);
  }
}

TEST_CASE(
    "A listed __consumer_offsets gets a group and no producer, and is judged by its commits") {
  const int replicas = GENERATE(1, 3);
  const Plan plan = plan_from(test::parse(
      R"({"cluster": {"config": {"min.insync.replicas": 2}}, "topics": [{"name": "__consumer_offsets", "replication_factor": )" +
      std::to_string(replicas) + "}]}"));
  CHECK(plan.scenario->producers.empty());
  const Summary summary = run_campaign(plan, {.runs = 48});
  INFO(report::campaign_text(summary, "", {}));
  REQUIRE(summary.cases.empty() == (replicas == 3));
  if (replicas == 1) CHECK(summary.cases[0].discovery.symptom.kind == FindingKind::committed_loss);
}

TEST_CASE("A finding is announced before it is shrunk, and stays unshrunk if told to stop") {
  const Plan plan = plan_from(test::valid(scenario::load("acks-1")));
  std::vector<Discovery> announced;
  std::atomic<bool> has_found = false;
  const Summary summary = run_campaign(plan, {.runs = 24},
                                       {.should_stop = [&] { return has_found.load(); },
                                        .found =
                                            [&](std::uint64_t, const Discovery& discovery) {
                                              announced.push_back(discovery);
                                              has_found = true;
                                            }});
  REQUIRE(summary.cases.size() == 1);
  CHECK_FALSE(summary.cases[0].discovery.is_shrunk);
  REQUIRE_FALSE(announced.front().scenario.expect.findings.empty());
  test::expect_ok(report::finding_file(announced.front()).text);
}

TEST_CASE("A firm time skips even zone losses, and the summary says so") {
  const Plan plan = plan_from(test::valid(scenario::load("leader-crash")));
  const Summary firm = run_campaign(plan, {.time = 0ms, .time_is_firm = true});
  CHECK(firm.tally.runs == 0);
  CHECK_THAT(report::campaign_text(firm, "", {}), ContainsSubstring("time for only 0 of the"));
  CHECK(run_campaign(plan, {.time = 0ms}).zone_losses_left_out() == 0);
}

}  // namespace
}  // namespace highwater::explore
