// Each bug that Kafka still has is shown by a scenario, cured by its own fix, and named by
// experiment.
#include <algorithm>
#include <filesystem>

#include "present/report/known_bug.hpp"
#include "run/bug_finder.hpp"
#include "run/variations.hpp"
#include "scenario/settings.hpp"
#include "tests/cluster/small.hpp"
#include "tests/support/source.hpp"

namespace highwater::test {
namespace {

// Three of them go on to repair what they have broken, and here they do not.
scenario::Scenario scenario_of(const FixInfo& fix) {
  const std::string file = in_source(fmt::format("results/findings/{}.json", fix.name));
  scenario::Scenario shown =
      valid(scenario::load(std::filesystem::exists(file) ? file : std::string{fix.name}));
  if (fix.value == Fix::static_leader_misses_partition) shown.consumers.pop_back();
  if (fix.value == Fix::min_isr_change_strands_partition ||
      fix.value == Fix::reassignment_back_never_ends)
    shown.timeline.pop_back();
  return shown;
}

std::optional<cluster::KnownBug> gravest_bug_in(const scenario::Scenario& scenario) {
  const cluster::Result result = cluster::Simulation{scenario}.finish();
  REQUIRE(result.verdict == Verdict::violation);
  return cluster::BugFinder{result, nullptr}.name(
      std::ranges::min(result.findings, audit::is_graver));
}

TEST_CASE("Each proposed fix cures the scenario of its name, which is named after it") {
  for (const FixInfo& fix : proposed_fixes()) {
    INFO(fix.name);
    scenario::Scenario scenario = scenario_of(fix);
    const std::optional<cluster::KnownBug> bug = gravest_bug_in(scenario);
    REQUIRE(bug.has_value());
    CHECK(name_of(bug->fix) == fix.name);
    CHECK(bug->is_enough);
    for (const Fix with : {fix.value, Fix::proposed}) {
      scenario::Scenario fixed = scenario;
      fixed.with.push_back(with);
      CHECK(cluster::Simulation{fixed}.finish().verdict != Verdict::violation);
    }
  }
}

TEST_CASE("Proposed fixes are off unless named, and one can be left out of all") {
  const Rules stock = rules_of(parse("{}"));
  const Rules fixed = rules_of(parse("{}", {.without = {"late-heartbeat"}, .with = {"proposed"}}));
  for (const FixInfo& fix : proposed_fixes()) {
    INFO(fix.name);
    CHECK_FALSE(stock.has(fix.value));
    CHECK(fixed.has(fix.value) ==
          (fix.only_in != Mode::zookeeper && fix.value != Fix::late_heartbeat));
  }
  CHECK_FALSE(scenario::read(R"({"with": ["zk-unseen-restart"]})", "t.json").scenario.has_value());
  CHECK_FALSE(scenario::read(R"({"with": ["late-heartbeat"], "without": ["proposed"]})", "t.json")
                  .scenario.has_value());
}

TEST_CASE("An ordinary reassignment and one crash strand a partition, by a known bug") {
  const cluster::Result result = cluster::run(parse(R"({
    "topics": [{"name": "t", "assignment": [[1, 2, 3]], "config": {"min.insync.replicas": 2}}],
    "timeline": [{"at": "1s", "do": "reassign", "partition": "t-0", "replicas": [3]},
                 {"at": "5s", "do": "crash", "nodes": 3, "for": "1s"}]})"));
  CHECK(json_result(result)["findings"][0]["known_bug"] == "removed-replica-stays-eligible");
  CHECK_THAT(report::to_text(result),
             ContainsSubstring("This is removed-replica-stays-eligible, still in 4.4"));
}

TEST_CASE("Two causes in one run get two names") {
  const auto findings =
      json_result(cluster::run(valid(scenario::load("truncation-halt"))))["findings"];
  for (const auto& finding : findings)
    CHECK(finding["known_bug"] ==
          (finding["kind"] == "stall" ? "KAFKA-7414" : "zk-last-replica-standing"));
  CHECK(findings.size() == 4);
}

TEST_CASE("A violation that no fix removes is unexplained, and a permitted loss is no bug") {
  scenario::Scenario scenario =
      valid(scenario::load("stale-hw-isr-expansion", {.with = {"KAFKA-7128"}}));
  scenario.experiment.flipped = {&Rules::joins_within_epoch};
  const cluster::Result broken = cluster::run(scenario);
  REQUIRE(broken.verdict == Verdict::violation);
  CHECK(json_result(broken)["findings"][0]["known_bug"].is_null());
  CHECK_THAT(report::to_text(broken), ContainsSubstring("This is unexplained"));

  const cluster::Result permitted = cluster::run(valid(scenario::load("acks-1")));
  CHECK(json_result(permitted)["findings"][0]["known_bug"].is_null());
  CHECK(report::known_bugs_text(permitted).empty());
}

TEST_CASE("A fix that only disturbs a race is not blamed for it") {
  // It delays each broker's return by a few round trips, and so happens to cure this timing too.
  scenario::Scenario scenario = scenario_of(info_of(Fix::late_broker_list));
  const std::array bystander{Fix::zk_unseen_restart};
  REQUIRE(cluster::Simulation{cluster::with_fixes(scenario, bystander)}.finish().verdict ==
          Verdict::no_loss);
  CHECK(gravest_bug_in(scenario).value().fix == Fix::late_broker_list);
}

TEST_CASE("Findings on old releases are named by the fixes that came later") {
  const auto bug_in = [](const std::string& name) {
    return gravest_bug_in(valid(scenario::load(in_source("results/findings/" + name + ".json"))))
        .value()
        .fix;
  };
  CHECK(bug_in("observer-stays-with-bootstrap") == Fix::kafka_19354);
  CHECK(bug_in("refused-isr-write") == Fix::kip_497);
}

TEST_CASE("KAFKA-18345 is fixed in 3.9.2") {
  const std::string file = in_source("results/findings/election-livelock.json");
  CHECK(report::bug_title(gravest_bug_in(valid(scenario::load(file))).value().fix) ==
        "KAFKA-18345, fixed in 3.9.2");
  CHECK(cluster::Simulation{valid(scenario::load(file, {.kafka = "3.9"}))}.finish().verdict ==
        Verdict::no_loss);
}

}  // namespace
}  // namespace highwater::test
