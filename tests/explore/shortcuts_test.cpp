// Work that is left out to save time. That must change nothing.
#include "explore/fuzz/branch.hpp"
#include "explore/fuzz/starts.hpp"
#include "present/report/json.hpp"
#include "scenario/json/write.hpp"
#include "tests/support/play.hpp"

namespace highwater::explore {
namespace {

// Plays it with faults of the fuzzer's, and then again without that shortcut.
void check_same_without(bool scenario::Experiment::* shortcut, scenario::Scenario start,
                        Dice& dice) {
  Branch branch{
      std::move(start), Dice{dice.stream(dice.next())}, default_fault_kinds(), {}, never_stop};
  Tally tally;
  const cluster::Result quick = branch.play([](const Branch&, std::uint64_t) {}, tally);
  scenario::Scenario scenario = *quick.scenario;
  scenario.experiment.*shortcut = false;
  INFO(scenario::write(scenario));
  CHECK(cluster::Simulation{scenario}.finish().digest == quick.digest);
}

// Each partition has a fetcher of its own, because the order within a response may differ.
TEST_CASE("Skipping the fetches of idle partitions changes no outcome") {
  const std::string kafka = GENERATE("0.8.2", "1.1", "2.4", "3.9", "4.4");
  const Plan plan{
      .overrides = {.kafka = kafka, .set = {"num.partitions=1", "num.replica.fetchers=16"}}};
  Dice dice{sim::Random{11}};
  for (int run = 0; run < 40; ++run)
    check_same_without(&scenario::Experiment::skips_idle_fetches, draw_start(plan, 0, dice), dice);
}

TEST_CASE("Passing over a leader whose batch is held back changes no outcome") {
  const std::string kafka = GENERATE("2.1", "3.9", "4.4");
  const auto workloads = GENERATE(Workloads::plain, Workloads::transactions_and_compaction);
  const Plan plan{
      .overrides = {.kafka = kafka, .set = {"num.partitions=6", "enable.idempotence=true"}}};
  Dice dice{sim::Random{12}};
  for (int run = 0; run < 30; ++run)
    check_same_without(&scenario::Experiment::remembers_holds,
                       draw_start(plan, 0, dice, {}, workloads), dice);
}

// The first batches are still in flight to the old leader, so the next is held back from the new.
// Metadata comes late, since any would make the producer look at every leader again.
TEST_CASE("A producer connects again to a leader that it passes over") {
  scenario::Scenario scenario = test::parse(R"({
    "duration": "40s",
    "topics": [{"name": "orders", "assignment": [[1, 2, 3]]}],
    "producers": [{"name": "p", "topic": "orders", "rate": 10, "config": {"metadata.max.age.ms": 2000}}],
    "timeline": [{"at": "5s", "do": "power_off", "nodes": 1},
                 {"at": "24s", "do": "delay", "from": "p", "requests": "Metadata", "by": "3s"},
                 {"at": "25s", "do": "reset", "from": "p", "to": 2}]})");
  const std::uint64_t digest = cluster::Simulation{scenario}.finish().digest;
  scenario.experiment.remembers_holds = false;
  CHECK(cluster::Simulation{scenario}.finish().digest == digest);
}

}  // namespace
}  // namespace highwater::explore
