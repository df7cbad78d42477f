// Each of Kafka's past bugs is cured by its own fix, and by no other.
#include <algorithm>
#include <array>
#include <filesystem>

#include "tests/cluster/small.hpp"
#include "tests/support/source.hpp"

namespace highwater::test {
namespace {

struct PastBug {
  std::string scenario;
  Fix fix{};
  FindingKind damage{};
  bool loses_all_the_same = false;  // the fix cures the damage, and no fix saves the records
};

std::vector<PastBug> past_bugs() {
  using enum Fix;
  using enum FindingKind;
  return {{"hw-truncation-loss", kip_101, acked_loss},
          {"hw-truncation-divergence", kip_101, divergence, true},
          {"epoch-gap-divergence", kip_279, divergence},
          {"empty-epoch-truncation", kafka_7415, acked_loss},
          {"stale-hw-isr-expansion", kafka_7128, acked_loss},
          {"zombie-follower", kip_320, acked_loss},
          {"hw-backwards", kip_207, offset_regression},
          {"missed-bounce", kip_380, acked_loss},
          {"isr-expansion-in-flight", kip_497, acked_loss},
          {"diverged-fetch-counted", kafka_13141, acked_loss},
          {"fenced-replica-in-isr", kip_841, ineligible_isr},
          {"stale-broker-epoch", kip_903, acked_loss},
          {"last-replica-standing-3.9", kip_966, acked_loss},
          {"truncation-halt", kafka_7414, stall, true},
          {"under-min-isr-read", kafka_15583, committed_loss}};
}

bool has_finding(const cluster::Result& result, FindingKind kind) {
  return std::ranges::count(result.findings, kind, &audit::Finding::kind) > 0;
}

TEST_CASE("Every scenario of Kafka's history names its fix") {
  const std::filesystem::directory_iterator files{test::in_source("scenarios/history")};
  CHECK(std::distance(begin(files), end(files)) == std::ssize(past_bugs()));
  for (const PastBug& bug : past_bugs()) {
    CHECK_THAT(valid(scenario::load(bug.scenario)).description,
               ContainsSubstring(fmt::format("--with {}", name_of(bug.fix))));
  }
}

TEST_CASE(
    "Each past bug does its damage without its fix, which it is named after, and none with it") {
  for (const PastBug& bug : past_bugs()) {
    INFO(bug.scenario);
    const cluster::Result result = cluster::run(valid(scenario::load(bug.scenario)));
    const auto damage = std::ranges::find(result.findings, bug.damage, &audit::Finding::kind);
    REQUIRE(damage != result.findings.end());
    CHECK(result.known_bugs.at(damage - result.findings.begin()).value().fix == bug.fix);
    const cluster::Result cured =
        cluster::Simulation{
            valid(scenario::load(bug.scenario, {.with = {std::string{name_of(bug.fix)}}}))}
            .finish();
    CHECK_FALSE(has_finding(cured, bug.damage));
    CHECK((cured.records.lost + cured.records.committed_lost > 0) == bug.loses_all_the_same);
  }
}

TEST_CASE("Every release replaces a dead leader, in each of its modes, and loses nothing") {
  for (const Release& release : all_releases()) {
    for (const auto& [mode_name, mode] : mode_names) {
      if (!has_mode(release, mode)) continue;
      INFO(name_of(release) << ' ' << mode_name);
      // Before KIP-101 every failover has a follower drop the last committed record for a moment.
      const bool is_at_risk = !rules_of(release, mode).truncates_by_epoch;
      const cluster::Result result =
          cluster::run(small(R"({"at": "5s", "do": "crash", "nodes": 1})",
                             fmt::format(R"({{"kafka": "{}", "cluster": {{"mode": "{}"}},
                "producers": [{{"name": "p", "topic": "orders", "rate": 10, "config": {{"acks": "all"}}}}]}})",
                                         name_of(release), mode_name)));
      CHECK(result.records.lost == 0);
      CHECK(result.records.acked > 90);
      CHECK(json_result(result)["partitions"][0]["leader"] == 2);
      CHECK(has_finding(result, FindingKind::incomplete_replica) == is_at_risk);
      // Before KIP-841 a KRaft broker that returns joins the ISR while it is still fenced.
      const bool joins_fenced =
          mode == Mode::kraft && !rules_of(release, mode).bars_inactive_members;
      CHECK((result.verdict == Verdict::no_loss) == (!is_at_risk && !joins_fenced));
    }
  }
}

TEST_CASE("Unclean election is the default until 0.11") {
  const auto leader_in = [](std::string_view release) {
    const cluster::Result result = play(
        R"({"at": "1s", "do": "stop", "nodes": [2]}, {"at": "2s", "do": "stop", "nodes": 1},
           {"at": "20s", "do": "start", "nodes": 2})",
        fmt::format(R"({{"kafka": "{}", "producers": null,
                         "topics": [{{"name": "orders", "assignment": [[1, 2]]}}]}})",
                    release));
    return json_result(result)["partitions"][0]["leader"];
  };
  CHECK(leader_in("0.10.2") == 2);
  CHECK(leader_in("0.11.0").is_null());
}

TEST_CASE("A restarted broker gets its leaderships back, though the controller's cache is stale") {
  play(R"({"at": "1s", "do": "stop", "nodes": 1, "for": "1s"},
          {"at": "4s", "expect": {"partition": "orders-0", "leader": 2}},
          {"at": "15s", "expect": {"partition": "orders-0", "leader": 1}})",
       R"({"kafka": "0.8.2", "producers": null,
           "cluster": {"config": {"leader.imbalance.check.interval.seconds": 10}}})");
}

TEST_CASE("Only in 2.4 and 2.5 does an idle follower learn of a commit at once") {
  for (const auto& [release, learnt] : {std::pair{"2.3", 0}, {"2.4", 1}, {"2.5", 1}, {"2.6", 0}}) {
    INFO(release);
    play(fmt::format(R"({{"at": "5s", "do": "produce", "producer": "p"}},
        {{"at": "5.1s", "expect": {{"partition": "orders-0", "high_watermarks": {{"1": 1, "2": {}}}}}}})",
                     learnt),
         fmt::format(
             R"({{"kafka": "{}", "producers": [{{"name": "p", "topic": "orders", "rate": 0}}]}})",
             release));
  }
}

TEST_CASE("Before 3.7 a min ISR above the replica count refuses every write, and is no stall") {
  const auto result_in = [](std::string_view release) {
    return play("", fmt::format(R"({{"kafka": "{}", "duration": "2s", "topics":
        [{{"name": "orders", "assignment": [[1]], "config": {{"min.insync.replicas": 2}}}}]}})",
                                release));
  };
  const cluster::Result old = result_in("3.6");
  CHECK(old.records.acked == 0);
  CHECK(old.workable);
  CHECK(old.findings.empty());
  CHECK(result_in("3.7").records.acked == 20);
}

}  // namespace
}  // namespace highwater::test
