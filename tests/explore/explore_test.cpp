#include <filesystem>

#include "explore/fuzz/branch.hpp"
#include "explore/fuzz/campaign.hpp"
#include "explore/fuzz/shrink.hpp"
#include "explore/fuzz/starts.hpp"
#include "explore/fuzz/swarm.hpp"
#include "explore/fuzz/users_scenario.hpp"
#include "present/report/campaign.hpp"
#include "scenario/json/write.hpp"
#include "scenario/validate/validate.hpp"
#include "tests/support/play.hpp"
#include "tests/support/source.hpp"

namespace highwater::explore {
namespace {

using test::expect_ok;
using test::parse;

Plan plan_for(std::string_view json) {
  Plan plan;
  start_from(plan, parse(json));
  return plan;
}

Discovery only_finding(const Plan& plan, std::int64_t runs) {
  const Summary summary = run_campaign(plan, {.runs = runs});
  REQUIRE_FALSE(summary.cases.empty());
  const Discovery& found = summary.cases.front().discovery;
  expect_ok(report::finding_file(found).text);
  CHECK(count_faults(found.scenario) <= 5);
  return found;
}

}  // namespace

TEST_CASE("Every scenario that once showed a bug in Highwater now runs clean") {
  int played = 0;
  for (const auto& file :
       std::filesystem::directory_iterator{test::in_source("tests/explore/regressions")}) {
    INFO(file.path().string());
    expect_ok(test::valid(scenario::load(file.path().string())));
    ++played;
  }
  CHECK(played > 0);
}

TEST_CASE("The story of a loss to a forgotten ISR expansion names it") {
  const cluster::Result result =
      cluster::run(test::valid(scenario::load("forgotten-isr-expansion")));
  REQUIRE_FALSE(result.stories.empty());
  for (const audit::Story& story : result.stories)
    CHECK(std::ranges::count_if(story, audit::fact_in<IsrAdditionForgotten>) == 1);
}

TEST_CASE("What an unregistered leader commits is not blamed on an earlier unclean election") {
  const cluster::Result result = expect_ok(test::valid(scenario::load(
      test::in_source("tests/explore/regressions/commit-by-unregistered-leader.json"))));
  for (const audit::Finding& finding : result.findings) {
    if (finding.kind == FindingKind::acked_loss) CHECK(finding.count == 20);
  }
}

TEST_CASE("Drawn transactions and compaction are valid on every release") {
  Dice dice{sim::Random{4}};
  for (const char* kafka : {"0.9", "0.11", "2.4", "3.5", "4.4"}) {
    const scenario::Scenario base = test::parse("{}", {.kafka = kafka});
    for (int draw = 0; draw < 20; ++draw) {
      const scenario::Scenario drawn =
          draw_scenario(dice, base, Workloads::transactions_and_compaction);
      const std::string text = scenario::write(drawn);
      INFO(text);
      REQUIRE(test::parse_as_given(text) == drawn);
    }
  }
}

TEST_CASE("Drawn clusters are valid, read back equal, and keep Kafka's safe settings") {
  Dice dice{sim::Random{3}};
  for (int draw = 0; draw < 100; ++draw) {
    const scenario::Scenario drawn = draw_scenario(dice);
    const std::string text = scenario::write(drawn);
    INFO(text);
    REQUIRE(scenario::validate(drawn).empty());
    REQUIRE(test::parse_as_given(text) == drawn);
    REQUIRE(text.find("acks") == std::string::npos);
    REQUIRE(text.find("unclean") == std::string::npos);
  }
}

TEST_CASE("An override reshapes drawn clusters, or is refused if it fits none") {
  Dice dice{sim::Random{3}};
  const scenario::Scenario wide =
      draw_start({.overrides = {.set = {"default.replication.factor=5"}}}, 0, dice);
  CHECK(std::get<scenario::Spread>(wide.topics[0].layout).replication_factor == 5);
  CHECK_THROWS_AS(draw_start({.overrides = {.set = {"default.replication.factor=9"}}}, 0, dice),
                  UnfitOverrides);
}

TEST_CASE("A fork ends as a fresh run of its saved scenario does") {
  Dice dice{sim::Random{5}};
  int forks = 0;
  while (forks < 8) {
    Branch root{
        draw_scenario(dice), Dice{dice.stream(dice.next())}, default_fault_kinds(), {}, never_stop};
    std::optional<Branch> fork;
    Tally tally;
    root.play(
        [&](const Branch& at_turn, std::uint64_t) {
          if (at_turn.can_fork()) fork.emplace(at_turn);
        },
        tally);
    if (!fork) continue;
    fork->diverge(Dice{sim::Random{dice.next()}}, default_fault_kinds());
    const cluster::Result result = fork->play([](const Branch&, std::uint64_t) {}, tally);
    CHECK(cluster::Simulation{test::parse_as_given(scenario::write(*result.scenario))}
              .finish()
              .digest == result.digest);
    ++forks;
  }
}

TEST_CASE("A short campaign with the proposed fixes is clean, and forces no unclean election") {
  const Summary summary =
      run_campaign({.overrides = {.with = {"proposed"}}}, {.runs = 96, .jobs = 2});
  CHECK(summary.cases.empty());
  CHECK(summary.tally.runs == 96);
  CHECK(summary.tally.forked > 0);
  CHECK(summary.tally.unworkable == 0);
  CHECK(summary.tally.within_budget >= 77);
  CHECK(summary.tally.faults.at(raw(FaultKind::unclean)) == 0);
  CHECK(summary.tally.situations.at(raw(Situation::elr_election)) > 0);
}

TEST_CASE("Without eligible leader replicas the fuzzer finds a violation") {
  const Discovery found = only_finding(
      {.overrides = {.without = {"KIP-966"}}, .goal = {.kind = FindingKind::acked_loss}}, 2000);
  CHECK(found.symptom.verdict == Verdict::violation);
  CHECK(found.known_bug.value().fix == Fix::kip_966);
}

TEST_CASE(
    "The generator does not steer clear of Kafka's own bugs, and they do not end a campaign") {
  const FaultKinds kinds = FaultKinds{}.set(raw(FaultKind::reassign)).set(raw(FaultKind::crash));
  const Summary summary = run_campaign({.faults = kinds}, {.runs = 240, .jobs = 2});
  std::vector<Discovery> findings = summary.findings();
  // One that is too rare over other timings to be named does end it.
  const bool all_are_named =
      std::erase_if(findings, [](const Discovery& each) { return !each.known_bug; }) == 0;
  CHECK((summary.tally.runs == 240) == all_are_named);
  REQUIRE_FALSE(findings.empty());
  for (const Discovery& each : findings) CHECK(info_of(each.known_bug.value().fix).is_proposed());
}

TEST_CASE("Unexplained violations that look alike are not taken for one") {
  Summary summary;
  for (const std::uint64_t seed : {1, 2}) {
    const Case alike{
        .key = 7,
        .was_unexplained = true,
        .discovery = {.symptom = {FindingKind::stall}, .scenario = {.seed = seed}, .signature = 7}};
    REQUIRE(summary.has_room_for(alike));
    summary.cases.push_back(alike);
  }
  CHECK(summary.findings().size() == 2);
}

TEST_CASE("One replica never gets a clean bill, however few the runs") {
  const Discovery found = only_finding(plan_for(R"({
    "topics": [{"name": "t", "replication_factor": 1}], "producers": [{"name": "p", "topic": "t", "rate": 5}]})"),
                                       1);
  CHECK(found.symptom.permitted_by == Permit::fault_budget);
  CHECK(count_faults(found.scenario) == 1);
}

TEST_CASE("Nor does a late producer's topic, min ISR 1, or a rack that holds min ISR replicas") {
  const char* weakness = GENERATE(
      R"("topics": [{"name": "s", "assignment": [[1, 2, 3]], "config": {"min.insync.replicas": 2}}, {"name": "t", "assignment": [[2]]}],
         "producers": [{"name": "p", "topic": "s", "rate": 2}, {"name": "q", "topic": "t", "rate": 2, "from": "40s"}])",
      R"("topics": [{"name": "t", "replication_factor": 3}], "producers": [{"name": "p", "topic": "t", "rate": 2}])",
      R"("cluster": {"racks": ["a", "b"], "controllers": [{"id": 1}, {"id": 2}, {"id": 3}]},
         "topics": [{"name": "t", "replication_factor": 3, "config": {"min.insync.replicas": 2}}],
         "producers": [{"name": "p", "topic": "t", "rate": 2}])");
  CHECK(only_finding(plan_for(std::string{"{"} + weakness + "}"), 1).symptom.verdict ==
        Verdict::permitted_loss);
}

TEST_CASE("Losing two racks is reported only with any faults") {
  const cluster::Result result = cluster::run(parse(R"({
    "duration": "10s", "cluster": {"racks": ["a", "b"]},
    "topics": [{"name": "t", "assignment": [[1, 3], [1, 2]]}],
    "producers": [{"name": "p", "topic": "t", "rate": 5, "keys": 50}],
    "timeline": [{"at": "5s", "do": "power_off", "nodes": "brokers"}]})"));
  CHECK(discover(result, {.one_zone = true}, never_stop).empty());
  CHECK_FALSE(discover(result, {.any_faults = true}, never_stop).empty());
  CHECK(discover(result, {.any_faults = true, .violations_only = true}, never_stop).empty());
}

TEST_CASE("Shrinking drops what does not matter, and keeps the permit and the user's settings") {
  const scenario::Scenario noisy = parse(R"json({
    "cluster": {"brokers": 5, "config": {"replica.lag.time.max.ms": 20000}},
    "topics": [{"name": "t", "assignment": [[4, 5, 1], [1, 2, 3]]}],
    "producers": [{"name": "p", "topic": "t", "rate": 20, "partition": 1, "config": {"acks": 1}}],
    "consumers": [{"name": "c", "topic": "t"}],
    "timeline": [{"at": "3s", "do": "pause", "nodes": 5, "for": "1s"},
                 {"at": "12.3456s", "do": "isolate", "nodes": "leader(t-1)", "except": "clients", "for": "21s"},
                 {"at": "40s", "do": "slow_disk", "nodes": 2, "by": "1s"}]})json");
  const Discovery small =
      shrink(discover(cluster::run(noisy), {}, never_stop).at(0), {}, Settings::users, never_stop);
  CHECK(small.symptom.permitted_by == Permit::acks_1);
  REQUIRE(small.scenario.timeline.size() == 1);
  CHECK(*small.scenario.timeline[0].at % 1s == 0s);
  CHECK(small.scenario.duration < noisy.duration);
  CHECK(small.scenario.consumers.empty());
  CHECK(small.scenario.cluster.brokers.size() == 3);
  CHECK(small.scenario.cluster.config == noisy.cluster.config);
  CHECK(small.scenario.expect.findings == std::vector{FindingKind::acked_loss});
}

TEST_CASE("A story ends with the settings that bear on it") {
  const cluster::Result result =
      cluster::run(test::valid(scenario::load("last-replica-standing", {.without = {"KIP-966"}})));
  std::string text = report::findings_text(result);
  std::ranges::replace(text, '\n', ' ');
  for (const char* words :
       {"on no disk", "loses power", "min.insync.replicas=2", "flush.messages", "KIP-966"}) {
    INFO(words);
    CHECK(text.find(words) != std::string::npos);
  }
}

}  // namespace highwater::explore
