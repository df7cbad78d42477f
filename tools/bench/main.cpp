// Prints results/speed.md.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <fstream>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "explore/fuzz/campaign.hpp"
#include "present/report/trace.hpp"
#include "run/cluster.hpp"
#include "run/simulation.hpp"
#include "scenario/load/read.hpp"
#include "tools/bench/event_loops.hpp"
#include "tools/bench/growth.hpp"
#include "tools/bench/large_clusters.hpp"
#include "tools/bench/measure.hpp"
#include "tools/bench/outage_sweep.hpp"
#include "tools/bench/workloads.hpp"

namespace highwater::bench {
namespace {

constexpr const char* synopsis =
    R"(Usage: highwater_bench [plain | growth | fuzzing | large | fleet]
       highwater_bench play {reference | fuzzing | large | DIMENSION AMOUNT}
)";

std::string processor_name() {
  std::ifstream info{"/proc/cpuinfo"};
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "an unknown processor";
}

scenario::Scenario reference_scenario() {
  return scenario::load("reference").scenario.value();
}

void print_method() {
  fmt::print(R"(# Speed

Written by `tools/dev bench`, on {} with compiler {}. The figures are those of the packaged build, which is
optimised by a profile of [other work](../tools/training/run.sh) that includes the built-in scenarios, and so the reference.
[The plain build's](#the-plain-build) are at the end. [The profiles](profiles.md) show where the time goes.

Costs are in **baseline events**: a time divided by that of one event of a `std::priority_queue`
loop with 64 events pending, measured beside it. Where there are several rounds, the quickest counts,
for the baseline too. The ratio does not cancel all the noise of a shared host: single runs of one
binary have differed by two thirds. To compare two builds, count their instructions too.

A run is timed from set-up to verdict, with the audit on. Memory is the peak resident size of a
process that does nothing else.
)",
             processor_name(), __VERSION__);
}

void print_reference() {
  constexpr int rounds = 100;
  const scenario::Scenario reference = reference_scenario();
  cluster::Result result;
  const Cost cost = cost_of(rounds, [&] { result = run_to_rest(reference); });
  fmt::print(R"(
## The reference scenario

{} rounds.

| Baseline events | Time | Times real time | Events | Memory |
|---|---|---|---|---|
| {:.0f} | {:.1f} ms | {:.0f} | {} | {:.1f} MB |
)",
             rounds, cost.baseline_events, cost.seconds * 1e3,
             simulated_seconds(result) / cost.seconds, result.events, peak_megabytes());
}

void print_event_loops_with(int pending) {
  constexpr std::int64_t events = 1'000'000;
  const std::array<std::string, 4> schedulers{"PriorityQueue", "Heap", "Map", "Calendar"};
  // All must play the very same events.
  const std::uint64_t handled = run_baseline_loop(pending, events);
  std::vector<Work> loops{[=] { HW_ASSERT(run_own_loop(pending, events) == handled); },
                          [=] { HW_ASSERT(run_baseline_loop(pending, events) == handled); }};
  for (const std::string& scheduler : schedulers)
    loops.emplace_back([=] { HW_ASSERT(run_ns3_loop(scheduler, pending, events) == handled); });
  const std::vector<double> seconds = seconds_side_by_side(5, loops);
  const auto best = std::min_element(seconds.begin() + 2, seconds.end());
  const auto rate = [](double time) { return events / time / 1e6; };
  fmt::print("| {} | {:.1f} | {:.1f} | {:.1f} ({}) | {:.1f} | {:.1f} |\n", pending,
             rate(seconds[0]), rate(seconds[1]), rate(*best),
             schedulers.at(best - seconds.begin() - 2), seconds[1] / seconds[0],
             *best / seconds[0]);
}

void print_event_loops() {
  fmt::print(R"(
## The event queue alone

Million events a second, in 5 rounds. Each event schedules another, up to 1,024 µs ahead, as a
message does. Timeouts, more than 4 ms ahead, take Highwater's slower heap, which this does not
measure. ns-3 is the system's build, with the quickest of its schedulers other than the linear list.

| Pending | Highwater | `std::priority_queue` | ns-3 | Times the first | Times ns-3 |
|---|---|---|---|---|---|
)");
  for (const int pending : {64, 10'000}) print_event_loops_with(pending);
}

constexpr std::int64_t campaign_runs = 192;

// A finding would be shrunk, and that would count as the cost of its run.
explore::Plan plan_without_findings() {
  explore::Plan plan{.goal = {.violations_only = true}};
  plan.overrides.with = {"proposed"};
  return plan;
}

// Ten campaigns, so that the figure does not hang on one draw of clusters.
std::pair<Cost, explore::Tally> cost_of_fuzzing() {
  explore::Plan plan = plan_without_findings();
  plan.forks = false;
  explore::Tally tally;
  Cost total;
  for (plan.seed = 1; plan.seed <= 10; ++plan.seed) {
    explore::Tally own;
    const Cost cost = cost_of(
        3, [&] { own = run_campaign(plan, {.runs = campaign_runs, .keep_going = true}).tally; });
    tally += own;
    total = {total.seconds + cost.seconds, total.baseline_events + cost.baseline_events};
  }
  return {total, tally};
}

void print_fuzzing() {
  const auto [total, tally] = cost_of_fuzzing();
  explore::Plan plan = plan_without_findings();
  plan.seed = 1;
  const auto with_jobs = [&](int jobs) -> Work {
    return [&plan, jobs] {
      HW_ASSERT(run_campaign(plan, {.runs = 16 * campaign_runs, .keep_going = true, .jobs = jobs})
                    .tally.runs > 0);
    };
  };
  const std::vector<double> by_jobs = seconds_side_by_side(2, {with_jobs(1), with_jobs(2)});
  std::int64_t faults = 0;
  for (const auto& [name, kind] : explore::fault_kind_names)
    faults += is_harmful(kind) ? tally.faults.at(raw(kind)) : 0;
  const auto mean = [runs = tally.runs](auto sum) {
    return static_cast<double>(sum) / static_cast<double>(runs);
  };
  fmt::print(R"(
## A fuzz run

The mean of {} runs on drawn clusters with every proposed fix, each played from time 0, on one core, in 3 rounds. The last
column is the rate of a whole campaign with two jobs over its rate with one, in 2 rounds.

| Baseline events | Runs a second | Simulated | Faults | Acknowledged records | Two cores |
|---|---|---|---|---|---|
| {:.0f} | {:.0f} | {:.1f} s | {:.1f} | {:.0f} | {:.2f} |
)",
             tally.runs, mean(total.baseline_events), 1 / mean(total.seconds),
             mean(tally.simulated_ms) / 1e3, mean(faults), mean(tally.acked),
             by_jobs[0] / by_jobs[1]);
}

class Tracer final : public cluster::Listener {
 public:
  [[nodiscard]] bool wants_detail() const override { return true; }
  void hear(const Observation& observation, const cluster::Cluster& cluster) override {
    bytes_ += std::ssize(report::trace_line(observation, cluster.layout()));
  }
  [[nodiscard]] Bytes bytes() const { return bytes_; }

 private:
  Bytes bytes_ = 0;
};

void print_tracing() {
  const scenario::Scenario reference = reference_scenario();
  Tracer tracer;
  const std::vector<double> seconds = seconds_side_by_side(
      10, {[&] { run_to_rest(reference); },
           [&] { HW_ASSERT(cluster::Simulation{reference}.finish(&(tracer = {})).ok); }});
  fmt::print(R"(
## A trace

The reference scenario with the lines of `--trace`, which are not written anywhere. In 10 rounds.

| Trace | Time | Times a plain run |
|---|---|---|
| {:.0f} MB | {:.0f} ms | {:.1f} |
)",
             static_cast<double>(tracer.bytes()) / 1e6, seconds[1] * 1e3, seconds[1] / seconds[0]);
}

void print_mirroring_of(std::string_view name, const scenario::Scenario& one) {
  const scenario::Scenario two = mirrored(one);
  cluster::Result result;
  const std::vector<double> seconds =
      seconds_side_by_side(20, {[&] { run_to_rest(one); }, [&] { result = run_to_rest(two); }});
  HW_ASSERT(result.crossing_totals().mirrored == result.records.acked);
  fmt::print("| {} | {:.1f} ms | {:.1f} ms | {:.1f} |\n", name, seconds[0] * 1e3, seconds[1] * 1e3,
             seconds[1] / seconds[0]);
}

void print_mirroring() {
  fmt::print(R"(
## Two clusters and a mirror

The same load on one cluster, and on one that is mirrored to a second like it, 40 ms away, with
MirrorMaker's defaults. In 20 rounds. Each but the reference has a crash halfway.

| Load | One cluster | Two | Ratio |
|---|---|---|---|
)");
  print_mirroring_of("The reference", reference_scenario());
  print_mirroring_of("10 records a second", workload_of({.rate = 10}));
  print_mirroring_of("500 records a second", workload_of({.rate = 500}));
  print_mirroring_of("200 partitions", workload_of({.partitions = 200}));
}

void print_long_runs_with(std::string_view policy, scenario::Scenario (*lasting)(std::int64_t)) {
  for (const std::int64_t hours : {2, 24}) {
    in_own_process([=] {
      cluster::Result result;
      const double seconds = seconds_for([&] { result = run_to_rest(lasting(hours)); });
      fmt::print("| {} | {} h | {:.1f} s | {} | {:.0f} MB |\n", policy, hours, seconds,
                 result.records.acked, peak_megabytes());
    });
  }
}

void print_retention() {
  fmt::print(R"(
## A long run

The reference's 100 records a second, with ten minutes of retention, or compacted to 1,000 keys. Each is played once.

| Policy | Simulated | Time | Acknowledged records | Memory |
|---|---|---|---|---|
)");
  print_long_runs_with("`delete`", with_retention);
  print_long_runs_with("`compact`", with_compaction);
}

void print_sweep() {
  const explore::Sweep sweep = outage_sweep();
  std::vector<explore::SweepRow> rows;
  const Cost cost = cost_of(1, [&] { rows = run_sweep(sweep, 2); });
  const explore::SweepRow& replayed = rows[rows.size() * 3 / 4];
  const cluster::Result alone = cluster::run(sweep.read(replayed.cell).scenario.value());
  HW_ASSERT(explore::row_of(replayed.cell, alone) == replayed);
  fmt::print(R"(
## An operator's sweep

The sweep of [the guide](../docs/your-cluster.md) on 12 brokers in 3 racks with 1,000 partitions,
once, with two jobs. One cell was then played alone, and gave the same figures.

| Baseline events | Time | Runs | Simulated, each | Acknowledged records, each |
|---|---|---|---|---|
| {:.0f} | {:.1f} s | {} | {} s | {} |
)",
             cost.baseline_events, cost.seconds, rows.size(), alone.scenario->duration / 1s,
             replayed.records.acked);
}

void print_plain_build() {
  const scenario::Scenario reference = reference_scenario();
  const Cost small = cost_of(100, [&] { run_to_rest(reference); });
  const auto [fuzzing, tally] = cost_of_fuzzing();
  const Cost large = cost_of(1, [scenario = large_cluster()] { run_to_rest(scenario); });
  fmt::print(R"(
## The plain build

What `tools/dev build` makes, without link-time optimisation or a profile. In baseline events.

| The reference scenario | A fuzz run | A large cluster |
|---|---|---|
| {:.0f} | {:.0f} | {:.0f} |
)",
             small.baseline_events, fuzzing.baseline_events / static_cast<double>(tally.runs),
             large.baseline_events);
}

// With no baseline beside it, for a profiler.
void play(std::string_view name) {
  if (name == "reference") {
    const scenario::Scenario reference = reference_scenario();
    for (int round = 0; round < 200; ++round) run_to_rest(reference);
  } else if (name == "fuzzing") {
    explore::Plan plan = plan_without_findings();
    plan.forks = false;
    plan.seed = 1;
    HW_ASSERT(run_campaign(plan, {.runs = 8 * campaign_runs, .keep_going = true}).tally.runs > 0);
  } else if (name == "large") {
    run_to_rest(large_cluster());
  } else {
    throw std::invalid_argument{synopsis};
  }
}

void run_part(std::span<char*> words) {
  const std::map<std::string_view, Work> parts{{"plain", print_plain_build},
                                               {"growth", print_growth},
                                               {"fuzzing", print_fuzzing},
                                               {"large", print_large_cluster},
                                               {"fleet", print_fleet}};
  const std::string_view part = words[0];
  if (part == "play" && words.size() == 2) {
    play(words[1]);
  } else if (part == "play" && words.size() == 3) {
    play_grown(words[1], std::stoll(words[2]));
  } else if (parts.contains(part)) {
    parts.at(part)();
  } else {
    throw std::invalid_argument{synopsis};
  }
}

}  // namespace
}  // namespace highwater::bench

int main(int count, char** arguments) try {
  using namespace highwater::bench;
  if (count > 1) {
    run_part(std::span{arguments, static_cast<std::size_t>(count)}.subspan(1));
    return 0;
  }
  for (const auto section :
       {print_method, print_reference, print_event_loops, print_fuzzing, print_large_cluster,
        print_growth, print_tracing, print_mirroring, print_retention, print_sweep, print_fleet})
    in_own_process(section);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
