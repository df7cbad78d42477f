#include "explore/fuzz/users_scenario.hpp"

#include <atomic>
#include <map>

#include "explore/fuzz/campaign.hpp"
#include "explore/fuzz/tree.hpp"
#include "present/report/campaign.hpp"
#include "scenario/load/built_in.hpp"
#include "scenario/validate/validate.hpp"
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
    Plan plan = plan_from(test::parse(built_in.text));
    const std::vector<Drill> drills = drills_for(plan);
    plan.goal.kind = FindingKind::two_leaders;  // naming the bugs among them would take long
    for (const PartitionClass& each : plan.classes)
      CHECK_FALSE(has_errors(validate(each.representative)));
    const TreeReport report = explore_tree(plan, 0, 3, {drills.front(), drills.back()}, never_stop);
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
  scenario::Scenario safe = test::parse(R"({"duration": "40s",
    "cluster": {"racks": ["a", "b", "c"], "config": {"min.insync.replicas": 2, "offsets.topic.num.partitions": 2}},
    "topics": [{"name": "orders", "partitions": 2, "replication_factor": 3}],
    "producers": [{"name": "p", "topic": "orders", "rate": 5}],
    "consumers": [{"name": "c", "topic": "orders", "config": {"group.id": "g"}}]})");
  for (safe.seed = 1; safe.seed <= 4; ++safe.seed) {
    const Summary summary = run_campaign(plan_from(safe), {.runs = 1});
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
  const Summary summary = run_campaign(plan, {.runs = 1});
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

// Each weak topic, with what prevents its loss. Only the drills are played.
std::map<std::string, std::vector<Remedy>> weaknesses_of(const std::string& members) {
  const Summary summary =
      run_campaign(plan_from(test::parse(R"({"cluster": {"brokers": 9, "racks": ["a", "b", "c"],
    "config": {"min.insync.replicas": 2, "offsets.topic.num.partitions": 2}}, )" +
                                         members + "}")),
                   {.runs = 1, .jobs = 2});
  INFO(report::campaign_text(summary, "", {}));
  std::map<std::string, std::vector<Remedy>> weak;
  for (const Discovery& each : summary.findings()) {
    if (each.partition_class) CHECK(each.is_confirmed == true);
    for (const std::string& topic : each.topics) weak.emplace(topic, each.remedies.value());
  }
  return weak;
}

TEST_CASE(
    "Topics that are weak in five ways are all named, each with its remedy, and no other is") {
  using enum Remedy;
  CHECK(weaknesses_of(
            R"("topics": [{"name": "sound", "count": 3, "partitions": 4, "replication_factor": 3},
      {"name": "single", "replication_factor": 1},
      {"name": "lax", "replication_factor": 3, "config": {"min.insync.replicas": 1}},
      {"name": "lax-too", "replication_factor": 3, "config": {"min.insync.replicas": 1, "retention.ms": 3600000}},
      {"name": "unclean", "replication_factor": 3, "config": {"unclean.leader.election.enable": true}},
      {"name": "huddled", "assignment": [[1, 4, 7]]},
      {"name": "hasty", "replication_factor": 3}],
      "producers": [{"name": "p", "topic": "hasty", "rate": 5, "config": {"acks": 1}}])") ==
        std::map<std::string, std::vector<Remedy>>{{"single", {three_replicas}},
                                                   {"lax", {min_isr}},
                                                   {"lax-too", {min_isr}},
                                                   {"unclean", {clean_elections}},
                                                   {"huddled", {replicas_in_own_racks}},
                                                   {"hasty", {acks_all}}});
}

TEST_CASE(
    "A partition that nobody writes, a topic that a step creates and an early commit do not hide") {
  using Weak = std::map<std::string, std::vector<Remedy>>;
  CHECK(weaknesses_of(R"("topics": [{"name": "t", "assignment": [[1, 2, 3], [1, 4, 7]]}],
      "producers": [{"name": "p", "topic": "t", "rate": 5, "partition": 0}])") ==
        Weak{{"t", {Remedy::replicas_in_own_racks}}});
  CHECK(weaknesses_of(R"("duration": "20s", "topics": [{"name": "t", "replication_factor": 3}],
      "timeline": [{"at": "5s", "do": "create_topic", "topic": {"name": "new", "replication_factor": 1}}])") ==
        Weak{{"new", {Remedy::three_replicas}}});
  CHECK(
      weaknesses_of(
          R"("topics": [{"name": "t", "replication_factor": 3}], "producers": [{"name": "p", "topic": "t", "rate": 5}],
      "consumers": [{"name": "b", "topic": "t", "config": {"group.id": "g"}},
                    {"name": "c", "topic": "t", "processing_time": "150ms", "commit": "before-processing",
                     "config": {"group.id": "g"}}])") ==
      Weak{{"t", {Remedy::commit_after_processing}}});
}

TEST_CASE("Nor does a setting that lasts only a while, or one client among others like it") {
  using Weak = std::map<std::string, std::vector<Remedy>>;
  const Plan plan =
      plan_from(test::parse(R"({"topics": [{"name": "t", "replication_factor": 3}], "timeline": [
      {"at": "5s", "do": "alter_config", "topic": "t", "config": {"unclean.leader.election.enable": true}},
      {"at": "55s", "do": "alter_config", "topic": "t", "config": {"unclean.leader.election.enable": false}}]})"));
  CHECK(std::ranges::count_if(plan.classes, [](const PartitionClass& each) {
          return each.from > 5s && each.from < 6s;
        }) == 1);
  CHECK(weaknesses_of(
            R"("topics": [{"name": "t", "partitions": 3, "replication_factor": 3}], "producers": [
      {"name": "p", "topic": "t", "rate": 5}, {"name": "q", "topic": "t", "rate": 5}, {"name": "r", "topic": "t", "rate": 5},
      {"name": "s", "topic": "t", "rate": 0, "config": {"acks": 1}}])") ==
        Weak{{"t", {Remedy::acks_all}}});
}

TEST_CASE("Every drill is played, though each class has shown a weakness before") {
  const Summary summary =
      run_campaign(plan_from(test::parse(R"({"cluster": {"config": {"min.insync.replicas": 2}},
      "topics": [{"name": "a", "replication_factor": 3}, {"name": "b", "replication_factor": 3, "config": {"retention.ms": 3600000}},
                 {"name": "c", "replication_factor": 3, "config": {"unclean.leader.election.enable": true}}],
      "producers": [{"name": "p", "topic": "*", "config": {"acks": 1}}]})")),
                   {.runs = 240, .jobs = 2});
  CHECK(summary.tally.zone_losses == summary.zone_losses);
  CHECK(summary.tally.runs < 240);
  CHECK(std::ranges::count(summary.findings(), Permit::unclean_election,
                           [](const Discovery& each) { return each.symptom.permitted_by; }) == 1);
}

TEST_CASE("A known bug comes after every weakness, and names each topic that it applies to") {
  const Summary summary = run_campaign(
      plan_from(test::parse(R"({"kafka": "3.9", "cluster": {"config": {"min.insync.replicas": 2}},
      "topics": [{"name": "a", "replication_factor": 3}, {"name": "b", "replication_factor": 2},
                 {"name": "z", "replication_factor": 3, "config": {"min.insync.replicas": 1}}]})")),
      {.runs = 1, .jobs = 2});
  const std::vector<Discovery> findings = summary.findings();
  REQUIRE(findings.size() == 2);
  CHECK(findings[0].topics == std::vector<std::string>{"z"});
  CHECK(findings[1].known_bug.value().fix == Fix::kip_966);
  CHECK(findings[1].topics == std::vector<std::string>{"a", "b"});
  // It took a stop and a wipe, so the loss of one machine alone is not to blame.
  const std::string text = report::campaign_text(summary, "", {});
  CHECK_THAT(text, ContainsSubstring("It took 2 faults together") &&
                       !ContainsSubstring("does not survive"));
  CHECK_THAT(text, ContainsSubstring("Left out     unclean; reassign; alter_config"));
}

TEST_CASE("A firm time skips even drills, and the summary says so") {
  const Plan plan = plan_from(test::valid(scenario::load("leader-crash")));
  const Summary firm = run_campaign(plan, {.time = 0ms, .time_is_firm = true});
  CHECK(firm.tally.runs == 0);
  CHECK_THAT(report::campaign_text(firm, "", {}), ContainsSubstring("time for only 0 of the"));
  CHECK(run_campaign(plan, {.time = 0ms}).zone_losses_left_out() == 0);
}

}  // namespace
}  // namespace highwater::explore
