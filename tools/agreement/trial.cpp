#include "tools/agreement/trial.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <chrono>
#include <set>

#include "present/report/phrases.hpp"
#include "run/simulation.hpp"

namespace highwater::agreement {
namespace {

bool follows_a_release(const scenario::Step& step, const std::vector<scenario::Step>& timeline) {
  return std::ranges::any_of(timeline, [&](const scenario::Step& each) {
    return each.at && each.lasts && step.at == *each.at + *each.lasts;
  });
}

// No real step falls on its microsecond, where it would always meet the same records in flight.
// And the harness takes a moment to end one fault before it begins the next.
scenario::Scenario with_seed(scenario::Scenario scenario, std::uint64_t seed) {
  scenario.seed = seed;
  for (const SiteId site : scenario.sites()) scenario.at(site).punctual = false;
  sim::Random random = sim::Random{seed}.stream("lateness");
  const Duration lateness = random.below(Duration{50ms});
  const Duration moment = random.below(Duration{20ms});
  const std::vector<scenario::Step> as_written = scenario.timeline;
  for (scenario::Step& step : scenario.timeline) {
    if (step.at <= Duration{}) continue;
    const Duration late = follows_a_release(step, as_written) ? lateness + moment : lateness;
    step.at = std::min(*step.at + late, scenario.duration);
  }
  return scenario;
}

const KnownDifference* find_known(std::span<const KnownDifference> known, const Trial& trial,
                                  const Difference& difference) {
  const auto found = std::ranges::find_if(known, [&](const KnownDifference& each) {
    return each.recording == trial.recording.name && each.subject == difference.subject &&
           each.real == difference.real;
  });
  return found == known.end() ? nullptr : &*found;
}

std::vector<std::string> vanished(const Trial& trial, std::span<const KnownDifference> known) {
  std::vector<std::string> subjects;
  for (const KnownDifference& each : known) {
    if (each.recording == trial.recording.name &&
        std::ranges::count(trial.differences, each.subject, &Difference::subject) == 0)
      subjects.push_back(each.subject);
  }
  return subjects;
}

std::int64_t changes_in(const Outcome& outcome) {
  std::int64_t changes = 0;
  for (const auto& [partition, history] : outcome.histories) changes += std::ssize(history) - 1;
  return changes;
}

std::string total_text(const Recording& recording, const std::string& field) {
  double total = 0;
  for (const scenario::Producer& producer : recording.scenario.producers)
    total += recording.outcome.counts.at(producer.name + " " + field);
  return report::number_text(static_cast<std::int64_t>(total));
}

std::string table_row(const Trial& trial) {
  const Recording& recording = trial.recording;
  return fmt::format("| {} | {} | {} | {} | {} | {} | {:.0f} s | {:.1f} ms |\n", recording.name,
                     trial.differences.empty() ? "yes" : "**no**", trial.seeds,
                     changes_in(recording.outcome), total_text(recording, "acked"),
                     total_text(recording, "lost"), recording.played_ms / 1000, trial.run_ms);
}

std::string headline(std::span<const Trial> trials) {
  double real_ms = 0;
  double simulated_ms = 0;
  std::int64_t agreeing = 0;
  std::set<std::string, std::greater<>> releases;
  for (const Trial& trial : trials) {
    releases.insert(trial.recording.kafka);
    real_ms += trial.recording.played_ms;
    simulated_ms += trial.run_ms;
    agreeing += static_cast<int>(trial.differences.empty());
  }
  return fmt::format(
      "Highwater agrees with {} of {} recordings, of Kafka {}.\nReal Kafka took {:.0f} minutes to "
      "play them, not counting its set-up. Highwater takes {:.2f} s, which is {} times as fast.\n",
      agreeing, trials.size(), fmt::join(releases, ", "), real_ms / 60'000, simulated_ms / 1000,
      report::number_text(static_cast<std::int64_t>(real_ms / simulated_ms)));
}

}  // namespace

Recording as_played_by_highwater(Recording recording) {
  cluster::Simulation simulation{with_seed(recording.scenario, sim::fold(0, recording.name))};
  const cluster::Result result = simulation.finish();
  recording.outcome = outcome_of(result, simulation.cluster());
  return recording;
}

Trial try_seeds(Recording recording, std::uint64_t most_seeds) {
  Trial trial{std::move(recording)};
  Comparison comparison{trial.recording};
  std::chrono::duration<double, std::milli> spent{};
  do {
    const scenario::Scenario scenario = with_seed(trial.recording.scenario, ++trial.seeds);
    const auto began = std::chrono::steady_clock::now();
    cluster::Simulation simulation{scenario};
    const cluster::Result result = simulation.finish();
    spent += std::chrono::steady_clock::now() - began;
    comparison.add(outcome_of(result, simulation.cluster()));
    trial.differences = comparison.differences();
  } while (!trial.differences.empty() && trial.seeds < most_seeds);
  trial.run_ms = spent.count() / static_cast<double>(trial.seeds);
  return trial;
}

bool is_as_known(const Trial& trial, std::span<const KnownDifference> known) {
  return vanished(trial, known).empty() &&
         std::ranges::all_of(trial.differences, [&](const Difference& each) {
           return find_known(known, trial, each) != nullptr;
         });
}

std::string trial_text(const Trial& trial, std::span<const KnownDifference> known) {
  std::string text = fmt::format("{}: {} {}\n", report::printable(trial.recording.name),
                                 trial.differences.empty() ? "agrees within" : "differs in all of",
                                 report::counted(static_cast<std::int64_t>(trial.seeds), "seed"));
  for (const Difference& each : trial.differences) {
    text += fmt::format("  {}{}\n    Kafka:     {}\n    Highwater: {}\n",
                        report::printable(each.subject),
                        find_known(known, trial, each) != nullptr ? " (known)" : "",
                        report::printable(each.real), each.simulated);
  }
  for (const std::string& subject : vanished(trial, known))
    text += fmt::format("  {} is listed as a known difference, and is none\n", subject);
  return text;
}

std::string trials_page(std::span<const Trial> trials, std::span<const KnownDifference> known) {
  std::string page =
      "# Agreement with real Kafka\n\n"
      "Written by `tools/dev agreement`, on the machine of [speed.md](speed.md).\n"
      "[Conformance](../docs/conformance.md) has the method. Highwater was tuned on these "
      "recordings, so\n[fresh ones](fresh-recordings.md) say more about how well it predicts "
      "Kafka.\n\n" +
      headline(trials) +
      "\n*Seeds* is how many Highwater needed before its spread held the recording. *Changes* of "
      "leader,\nISR or ELR, and the record counts, are real Kafka's.\n\n"
      "| Recording | Agrees | Seeds | Changes | Acknowledged | Lost | Kafka | Highwater |\n"
      "|---|---|---|---|---|---|---|---|\n";
  std::string rows;
  for (const Trial& trial : trials) {
    page += table_row(trial);
    for (const Difference& each : trial.differences) {
      const KnownDifference* listed = find_known(known, trial, each);
      rows += fmt::format("| {} | {} | {} | {} | {} |\n", trial.recording.name, each.subject,
                          each.real, each.simulated, listed ? listed->cause : "**unknown**");
    }
  }
  if (rows.empty()) return page;
  return page + "\n## Differences\n\n| Recording | In | Kafka | Highwater | Cause |\n" +
         "|---|---|---|---|---|\n" + rows;
}

}  // namespace highwater::agreement
