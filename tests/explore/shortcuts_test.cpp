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

}  // namespace
}  // namespace highwater::explore
