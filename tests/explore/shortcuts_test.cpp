// Work that is left out to save time. That must change nothing.
#include "explore/fuzz/branch.hpp"
#include "explore/fuzz/starts.hpp"
#include "present/report/json.hpp"
#include "scenario/json/write.hpp"
#include "tests/support/play.hpp"

namespace highwater::explore {
namespace {

// Each partition has a fetcher of its own, because the order within a response may differ.
TEST_CASE("Skipping the fetches of idle partitions changes no outcome") {
  const std::string kafka = GENERATE("0.8.2", "1.1", "2.4", "3.9", "4.4");
  Dice dice{sim::Random{11}};
  for (int run = 0; run < 40; ++run) {
    Branch branch{
        draw_start(
            {.overrides = {.kafka = kafka, .set = {"num.partitions=1", "num.replica.fetchers=16"}}},
            0, dice),
        Dice{dice.stream(dice.next())},
        default_fault_kinds(),
        {},
        never_stop};
    Tally tally;
    const cluster::Result skipping = branch.play([](const Branch&, std::uint64_t) {}, tally);
    scenario::Scenario scenario = *skipping.scenario;
    scenario.experiment.skips_idle_fetches = false;
    INFO(scenario::write(scenario));
    CHECK(cluster::Simulation{scenario}.finish().digest == skipping.digest);
  }
}

TEST_CASE("Passing over a leader whose batch is held back changes no outcome") {
  const std::string kafka = GENERATE("2.1", "3.9", "4.4");
  const auto workloads = GENERATE(Workloads::plain, Workloads::transactions_and_compaction);
  const Plan plan{
      .overrides = {.kafka = kafka, .set = {"num.partitions=6", "enable.idempotence=true"}}};
  Dice dice{sim::Random{12}};
  for (int run = 0; run < 30; ++run) {
    Branch branch{draw_start(plan, 0, dice, {}, workloads),
                  Dice{dice.stream(dice.next())},
                  default_fault_kinds(),
                  {},
                  never_stop};
    Tally tally;
    const cluster::Result passing = branch.play([](const Branch&, std::uint64_t) {}, tally);
    scenario::Scenario scenario = *passing.scenario;
    scenario.experiment.remembers_holds = false;
    INFO(scenario::write(scenario));
    CHECK(cluster::Simulation{scenario}.finish().digest == passing.digest);
  }
}

}  // namespace
}  // namespace highwater::explore
