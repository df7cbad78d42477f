#include "tools/bench/measure.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <limits>

#include "sim/assert.hpp"
#include "tools/bench/event_loops.hpp"

namespace highwater::bench {
namespace {

double megabytes_in(const rusage& usage) {
  return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

}  // namespace

double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<double> seconds_side_by_side(int rounds, const std::vector<Work>& works) {
  std::vector<double> least(works.size(), std::numeric_limits<double>::infinity());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t index = 0; index < works.size(); ++index)
      least[index] = std::min(least[index], seconds_for(works[index]));
  }
  return least;
}

Cost cost_of(int rounds, const Work& work) {
  constexpr std::int64_t events = 1'000'000;
  const Work baseline = [] { HW_ASSERT(run_baseline_loop(64, events) > 0); };
  const std::vector<double> seconds = seconds_side_by_side(rounds, {baseline, work});
  return {seconds[1], seconds[1] / seconds[0] * events};
}

double in_own_process(const Work& work) {
  HW_ASSERT(std::fflush(stdout) == 0);
  const pid_t child = fork();
  HW_ASSERT(child >= 0);
  if (child == 0) {
    work();
    std::_Exit(std::fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  int status = 0;
  rusage usage{};
  HW_ASSERT(wait4(child, &status, 0, &usage) == child && status == 0);
  return megabytes_in(usage);
}

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return megabytes_in(usage);
}

}  // namespace highwater::bench
