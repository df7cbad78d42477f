// Holds `check` against a random search: wherever it saw no loss, many random instances of that
// hazard are played on the whole cluster. Each loss that it missed is printed as a scenario.
// Usage: highwater_soundness FIRST_SEED CLUSTERS RUNS_OF_EACH_HAZARD
#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <thread>

#include "explore/check/check.hpp"
#include "explore/parallel.hpp"
#include "run/simulation.hpp"
#include "scenario/json/write.hpp"
#include "tools/soundness/instances.hpp"

namespace highwater::soundness {
namespace {

struct Counts {
  std::int64_t searched = 0;  // pairs of a topic and a hazard
  std::int64_t runs = 0;
  std::int64_t missed_as_ok = 0;
  std::int64_t missed_as_unavailable = 0;
};

using Tallies = check::ByHazard<Counts>;

bool loses(const cluster::Result& result, const std::string& topic) {
  return std::ranges::any_of(result.findings, [&](const audit::Finding& each) {
    return is_loss(each) && each.partition &&
           result.layout->partition_name(*each.partition).topic == topic;
  });
}

Counts search(explore::Dice& dice, const check::Findings& findings, check::Hazard hazard,
              std::int64_t runs) {
  std::vector<check::Row> spared = findings.matrix.topics;
  std::erase_if(spared, [&](const check::Row& row) {
    return row.harms[hazard].outcome == check::Outcome::loss;
  });
  Counts counts{.searched = std::ssize(spared)};
  for (; counts.runs < runs && !spared.empty(); ++counts.runs) {
    scenario::Scenario instance = draw_instance(dice, hazard, findings.scenario);
    instance.experiment.longest_settling = 10min;
    const cluster::Result result = cluster::Simulation{instance}.finish();
    std::erase_if(spared, [&](const check::Row& row) {
      if (!loses(result, row.name)) return false;
      const check::Outcome said = row.harms[hazard].outcome;
      ++(said == check::Outcome::ok ? counts.missed_as_ok : counts.missed_as_unavailable);
      instance.description =
          fmt::format("{} was {} in {}", row.name, name_of(said), name_of(hazard));
      fmt::print(stderr, "{}", scenario::write(instance));
      return true;
    });
  }
  return counts;
}

void print_table(const Tallies& tallies) {
  fmt::print(
      "| Hazard | Topics without a loss | Random runs | Losses where it said `ok` | Where it said "
      "`unavailable` |\n|---|---|---|---|---|\n");
  for (const check::HazardInfo& hazard : check::all_hazards) {
    const Counts& counts = tallies[hazard.value];
    if (!is_risk(hazard.value) && hazard.value != check::Hazard::cluster_outage)
      fmt::print("| `{}` | {} | {} | {} | {} |\n", hazard.name, counts.searched, counts.runs,
                 counts.missed_as_ok, counts.missed_as_unavailable);
  }
}

int compare(std::uint64_t first_seed, std::size_t clusters, std::int64_t runs) {
  Tallies tallies;
  std::mutex mutex;
  const auto work = [&](std::size_t index, const explore::ShouldStop& /*should_stop*/) {
    explore::Dice dice{sim::Random{first_seed + index}};
    scenario::Scenario drawn = draw_cluster(dice);
    drawn.name = fmt::format("cluster-{}", first_seed + index);
    // With every hazard accepted it looks for no advice.
    check::Gate gate;
    for (const check::HazardInfo& hazard : check::all_hazards)
      gate.accepted.push_back({hazard.value});
    const check::Findings findings =
        check::run_check(drawn, gate, 1, [](const check::Progress&) {});
    for (const check::Hazard hazard : findings.hazards) {
      const Counts found = is_risk(hazard) ? Counts{} : search(dice, findings, hazard, runs);
      const std::scoped_lock lock{mutex};
      for (const auto field : {&Counts::searched, &Counts::runs, &Counts::missed_as_ok,
                               &Counts::missed_as_unavailable})
        tallies[hazard].*field += found.*field;
    }
  };
  explore::in_parallel(clusters, static_cast<int>(std::thread::hardware_concurrency()), work,
                       [](std::size_t) {});
  print_table(tallies);
  return std::ranges::any_of(tallies.values,
                             [](const Counts& each) { return each.missed_as_ok > 0; })
             ? 1
             : 0;
}

}  // namespace
}  // namespace highwater::soundness

int main(int count, char** words) {
  if (count == 4)
    return highwater::soundness::compare(std::stoull(words[1]), std::stoul(words[2]),
                                         std::stoll(words[3]));
  fmt::print(stderr, "Usage: highwater_soundness FIRST_SEED CLUSTERS RUNS_OF_EACH_HAZARD\n");
  return 2;
}
