#include "scenario/load/built_in.hpp"

#include <algorithm>
#include <cstdlib>

#include "tests/cluster/small.hpp"

namespace highwater::test {
namespace {

std::uint64_t seed_count() {
  const char* text = std::getenv("HIGHWATER_SEEDS");
  return text != nullptr ? std::stoull(text) : 3;
}

struct Eavesdropper final : cluster::Listener {
  [[nodiscard]] bool wants_detail() const override { return true; }
  void hear(const Observation& observation, const cluster::Cluster& /*cluster*/) override {
    heard_messages |= std::holds_alternative<MessageSent>(observation.fact);
  }
  bool heard_messages = false;
};

TEST_CASE("Every built-in scenario holds for every seed, and listening does not change it") {
  for (const scenario::BuiltIn& built_in : scenario::built_ins()) {
    scenario::Scenario scenario = test::parse_as_given(built_in.text);
    INFO(built_in.name);
    CHECK(scenario.name == built_in.name);
    CHECK_FALSE(scenario.description.empty());
    if (scenario.challenge) continue;  // it holds only once it is solved
    CHECK_FALSE(scenario.expect.verdicts.empty());
    for (scenario.seed = 1; scenario.seed <= seed_count(); ++scenario.seed) {
      INFO("seed " << scenario.seed);
      const cluster::Result result = expect_ok(scenario);
      CHECK(result.idle_steps.empty());
      CHECK(result.workable);
      Eavesdropper listener;
      CHECK(cluster::Simulation{scenario}.finish(&listener).digest == result.digest);
      CHECK(listener.heard_messages);
    }
  }
}

TEST_CASE("Without KIP-966, the last replica standing takes every record with it") {
  const cluster::Result result =
      cluster::run(valid(scenario::load("last-replica-standing", {.without = {"KIP-966"}})));
  CHECK(result.verdict == Verdict::violation);
  CHECK_FALSE(result.ok);
  CHECK(result.records.lost == 1400);
  CHECK(std::ranges::none_of(result.findings,
                             [](const auto& each) { return each.permitted_by.has_value(); }));
}

TEST_CASE("The cures that the descriptions name do work") {
  const auto run_with = [](const std::string& name, const std::string& setting) {
    return cluster::run(valid(scenario::load(name, {.set = {setting}})));
  };
  CHECK(run_with("all-brokers-lose-power", "flush.messages=1").verdict == Verdict::no_loss);
  const cluster::Result threads = run_with("busy-io-threads", "num.io.threads=8");
  CHECK(threads.status.producers[0].account.latency.percentile(99).value() < 30ms);
}

TEST_CASE("Copies forked in mid-fault each end as a fresh run of their scenario does") {
  cluster::Simulation original{small(R"(
    {"at": "5s", "do": "power_off", "nodes": 1, "lose": "random", "for": "12s"},
    {"at": "6s", "do": "delay", "from": 2, "to": 3, "by": "300ms", "for": "10s"},
    {"at": "7s", "when": {"partition": "orders-0", "leader": 2}, "after": "1s", "do": "describe"})",
                                     R"({"consumers": [{"name": "c", "topic": "orders"}]})")};
  original.run_until(time_zero + 8s);
  cluster::Simulation fork = original;
  fork.add_step(small(R"({"at": "20s", "do": "crash", "nodes": 2, "for": "3s"})").timeline[0]);

  std::vector<std::uint64_t> digests;
  for (cluster::Simulation* copy : {&fork, &original}) {
    const cluster::Result fresh = cluster::Simulation{copy->scenario()}.finish();
    const cluster::Result forked = copy->finish();
    CHECK(forked.ok);
    CHECK(forked.digest == fresh.digest);
    CHECK(report::to_json(forked) == report::to_json(fresh));
    digests.push_back(forked.digest);
  }
  CHECK(digests[0] != digests[1]);
}

}  // namespace
}  // namespace highwater::test
