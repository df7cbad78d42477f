// Prints results/speed.md.
#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <string>
#include <vector>

#include "cluster/simulation.hpp"
#include "explore/campaign.hpp"
#include "scenario/read.hpp"
#include "tools/bench/event_loops.hpp"
#include "tools/bench/outage_sweep.hpp"

namespace highwater::bench {
namespace {

constexpr std::int64_t loop_events = 2'000'000;
constexpr int rounds = 11;

template <class Work>
double seconds_for(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double seconds_per_event(std::uint64_t (*loop)(int, std::int64_t), int pending) {
  return seconds_for([&] { HW_ASSERT(loop(pending, loop_events) > 0); }) / loop_events;
}

struct Cost {
  double seconds = 0;
  double baseline_events = 0;
};

// Each round times the baseline right beside the work, so that both meet the same machine.
template <class Work>
Cost cost_of(Work work) {
  std::vector<double> seconds;
  std::vector<double> ratios;
  for (int round = 0; round < rounds; ++round) {
    const double unit = seconds_per_event(run_baseline_loop, 64);
    seconds.push_back(seconds_for(work));
    ratios.push_back(seconds.back() / unit);
  }
  return {median(seconds), median(ratios)};
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

std::string processor_name() {
  std::ifstream info{"/proc/cpuinfo"};
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "an unknown processor";
}

void print_method() {
  fmt::print(
      "# Speed\n\n"
      "Written by `tools/dev bench`, on {} with compiler {}.\n\n"
      "Costs are in **baseline events**: a time divided by that of one event of a "
      "`std::priority_queue`\n"
      "loop with 64 events pending, measured beside it. Each figure is the median of {} rounds.\n"
      "The ratio does not cancel all the noise of a shared host: runs of one binary have differed "
      "by two\n"
      "thirds. To compare two builds, count their instructions too.\n",
      processor_name(), __VERSION__, rounds);
}

void print_reference() {
  const scenario::Scenario reference = scenario::load("reference").scenario.value();
  cluster::Result result;
  const Cost cost = cost_of([&] { result = cluster::run(reference); });
  HW_ASSERT(result.ok);
  const double simulated =
      std::chrono::duration<double>(result.ended_at.time_since_epoch()).count();
  fmt::print(
      "\n## The reference scenario\n\n"
      "From set-up to verdict, audit on. Memory is the whole process's peak resident size.\n\n"
      "| Baseline events | Time | Times real time | Events | Memory |\n|---|---|---|---|---|\n"
      "| {:.0f} | {:.1f} ms | {:.0f} | {} | {:.1f} MB |\n",
      cost.baseline_events, cost.seconds * 1e3, simulated / cost.seconds, result.events,
      peak_megabytes());
}

// Ten campaigns, so that the figure does not hang on one draw of clusters.
void print_fuzzing() {
  constexpr std::int64_t runs = 192;
  explore::Plan plan{.goal = {.violations_only = true}, .forks = false};
  explore::Tally tally;
  std::vector<double> speedups;
  double seconds = 0;
  double baseline_events = 0;
  for (plan.seed = 1; plan.seed <= 10; ++plan.seed) {
    const double unit = seconds_per_event(run_baseline_loop, 64);
    const double one_core =
        seconds_for([&] { tally += run_campaign(plan, {.runs = runs, .keep_going = true}).tally; });
    seconds += one_core;
    baseline_events += one_core / unit;
  }
  plan.forks = true;
  for (plan.seed = 1; plan.seed <= 3; ++plan.seed) {
    const auto time_with = [&](int jobs) {
      return seconds_for([&] {
        HW_ASSERT(
            run_campaign(plan, {.runs = 16 * runs, .keep_going = true, .jobs = jobs}).tally.runs >
            0);
      });
    };
    const double one_core = time_with(1);
    speedups.push_back(one_core / time_with(2));
  }
  std::int64_t faults = 0;
  for (const auto& [name, kind] : explore::fault_kind_names)
    faults += is_harmful(kind) ? tally.faults.at(raw(kind)) : 0;
  const auto mean = [&](auto total) {
    return static_cast<double>(total) / static_cast<double>(tally.runs);
  };
  fmt::print(
      "\n## A fuzz run\n\n"
      "The mean of {} runs on drawn clusters, each played from time 0, on one core. The last "
      "column is\n"
      "the rate of a whole campaign with two jobs over its rate with one, the median of three.\n\n"
      "| Baseline events | Runs a second | Simulated | Faults | Acknowledged records | Two cores "
      "|\n|---|---|---|---|---|---|\n"
      "| {:.0f} | {:.0f} | {:.1f} s | {:.1f} | {:.0f} | {:.2f} |\n",
      tally.runs, mean(baseline_events), 1 / mean(seconds), mean(tally.simulated_ms) / 1e3,
      mean(faults), mean(tally.acked), median(speedups));
}

void print_sweep() {
  const explore::Sweep sweep = outage_sweep();
  const double unit = seconds_per_event(run_baseline_loop, 64);
  std::vector<explore::SweepRow> rows;
  const double seconds = seconds_for([&] { rows = run_sweep(sweep, 2); });
  const explore::SweepRow& replayed = rows[rows.size() * 3 / 4];
  const cluster::Result alone = cluster::run(sweep.read(replayed.cell).scenario.value());
  HW_ASSERT(explore::row_of(replayed.cell, alone) == replayed);
  fmt::print(
      "\n## An operator's sweep\n\n"
      "The sweep of [the guide](../docs/your-cluster.md) on 12 brokers in 3 racks with 1,000 "
      "partitions, once,\n"
      "with two jobs. One cell was then played alone, and gave the same figures.\n\n"
      "| Baseline events | Time | Runs | Simulated, each | Acknowledged records, each "
      "|\n|---|---|---|---|---|\n"
      "| {:.0f} | {:.1f} s | {} | {} s | {} |\n",
      seconds / unit, seconds, rows.size(), alone.scenario->duration / 1s, replayed.records.acked);
}

void print_event_loops() {
  fmt::print(
      "\n## The event queue alone\n\nMillion events a second.\n\n"
      "| Pending | Highwater | `std::priority_queue` | Ratio |\n|---|---|---|---|\n");
  for (const int pending : {64, 10'000}) {
    std::vector<double> own;
    std::vector<double> baseline;
    for (int round = 0; round < rounds; ++round) {
      own.push_back(1e-6 / seconds_per_event(run_own_loop, pending));
      baseline.push_back(1e-6 / seconds_per_event(run_baseline_loop, pending));
    }
    fmt::print("| {} | {:.1f} | {:.1f} | {:.2f} |\n", pending, median(own), median(baseline),
               median(own) / median(baseline));
  }
}

}  // namespace
}  // namespace highwater::bench

int main() try {
  highwater::bench::print_method();
  highwater::bench::print_reference();
  highwater::bench::print_event_loops();
  highwater::bench::print_fuzzing();
  highwater::bench::print_sweep();
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
