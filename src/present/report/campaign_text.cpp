#include <fmt/format.h>
#include <fmt/ranges.h>

#include "present/report/campaign.hpp"
#include "present/report/history.hpp"
#include "present/report/phrases.hpp"
#include "run/simulation.hpp"
#include "scenario/json/write.hpp"

namespace highwater::report {
namespace {

std::string symptom_text(const explore::Symptom& symptom) {
  if (!symptom.kind) return "a bug in Highwater";
  const std::string_view kind = name_of(*symptom.kind);
  if (symptom.permitted_by)
    return fmt::format("{}, permitted by {}", kind, name_of(*symptom.permitted_by));
  return fmt::format(
      "{}, {}", kind,
      symptom.verdict == Verdict::violation ? "a violation" : "not promised without idempotence");
}

// "Beyond the budget" sounds like an excuse. When one zone is enough, it is the very point.
std::string zone_text(const cluster::Result& result, const explore::Symptom& symptom) {
  const bool is_beyond = symptom.permitted_by == Permit::fault_budget ||
                         symptom.permitted_by == Permit::controller_storage;
  if (!is_beyond || result.suspects.empty() || !explore::took_one_zone(result)) return "";
  const cluster::NodeInfo& first = result.layout->node(result.suspects.front());
  const std::string zone =
      result.suspects.size() == 1
          ? "one machine, " + first.name
          : "one rack, " + printable(server_of(*result.scenario, first).rack.value());
  return fmt::format("  This cluster does not survive the loss of {}.\n", zone);
}

std::string simulated_text(std::int64_t milliseconds) {
  const std::int64_t minutes = milliseconds / 60'000;
  if (minutes < 2) return counted(milliseconds / 1000, "simulated second");
  return minutes < 120 ? counted(minutes, "simulated minute")
                       : counted(minutes / 60, "simulated hour");
}

std::string labelled(std::string_view label, std::string_view text) {
  constexpr std::size_t indent = 15;
  return fmt::format("  {:<{}}{}\n", label, indent - 2, wrapped(text, indent));
}

std::string coverage_text(const explore::Tally& tally) {
  std::vector<std::string> faults;
  for (const auto& [name, kind] : explore::fault_kind_names) {
    const std::int64_t count = tally.faults.at(raw(kind));
    if (count > 0) faults.push_back(fmt::format("{} {}", name, number_text(count)));
  }
  std::vector<std::string> reached;
  std::vector<std::string_view> missed;
  for (const auto& [name, situation] : explore::situation_names) {
    const std::int64_t count = tally.situations.at(raw(situation));
    if (count > 0) {
      reached.push_back(fmt::format("{} {}", name, number_text(count)));
    } else {
      missed.push_back(name);
    }
  }
  const auto listed = [](const auto& items) {
    return items.empty() ? "none" : fmt::format("{}", fmt::join(items, "; "));
  };
  return labelled("Runs",
                  fmt::format("{}; forks {}; within the fault budget {} ({}%); with a violation "
                              "{}; repeated to check determinism {}",
                              number_text(tally.runs), number_text(tally.forked),
                              number_text(tally.within_budget),
                              100 * tally.within_budget / std::max<std::int64_t>(tally.runs, 1),
                              number_text(tally.violations), number_text(tally.repeated))) +
         labelled("Played", fmt::format("{}; {}; {}", simulated_text(tally.simulated_ms),
                                        counted(tally.events, "event"),
                                        counted(tally.acked, "acknowledged record"))) +
         labelled("Faults", listed(faults)) + labelled("Reached", listed(reached)) +
         labelled("Not reached", listed(missed));
}

std::string conclusion_text(const explore::Summary& summary) {
  const explore::Tally& tally = summary.tally;
  const std::string runs = fmt::format("{} ({})", counted(tally.runs, "run"),
                                       rough_text(std::chrono::milliseconds{summary.wall_ms}));
  const auto findings = std::ssize(summary.distinct_cases());
  if (findings > 0) {
    return fmt::format("{} in {}.{}", counted(findings, "finding"), runs,
                       summary.keep_going ? "" : " --keep-going looks for more.");
  }
  if (tally.runs == 0) return "No run was played.";
  const explore::Goal& goal = summary.goal;
  if (goal.violations_only) return fmt::format("No violation in {}.", runs);
  std::string text = fmt::format("No {} in {}.", goal.kind ? name_of(*goal.kind) : "loss", runs);
  if (tally.excused > 0) {
    text += fmt::format(
        " That leaves out {} in which faults beyond the budget lost records; --any-faults shows "
        "those.",
        counted(tally.excused, "run"));
  }
  return tally.acked == 0
             ? text + " No record was acknowledged in any of them, so none could be lost."
             : text;
}

}  // namespace

FindingFile finding_file(const explore::Discovery& discovery) {
  scenario::Scenario scenario = discovery.scenario;
  scenario.name = discovery.symptom.kind ? name_of(*discovery.symptom.kind) : "assertion";
  scenario.description =
      fmt::format("{} by Highwater. The finding: {}.", discovery.is_shrunk ? "Shrunk" : "Found",
                  symptom_text(discovery.symptom));
  std::string text = scenario::write(scenario);
  return {fmt::format("{}-{:08x}.json", scenario.name, sim::fold(0, text) >> 32U), std::move(text)};
}

std::string discovery_text(const explore::Discovery& discovery, const TextOptions& options) {
  const explore::Symptom& symptom = discovery.symptom;
  const std::string title =
      fmt::format("Found {}, with {}\n", symptom_text(symptom),
                  counted(explore::count_faults(discovery.scenario), "fault"));
  if (!symptom.kind) return fmt::format("{}  {}\n", title, printable(symptom.assertion));
  const cluster::Result result = cluster::run(discovery.scenario);
  if (symptom.verdict != Verdict::no_loss)
    return title + zone_text(result, symptom) + findings_text(result, options);
  return fmt::format("{}{}  The logs hold {} and {} out of order.\n", title,
                     history_text(result, options.everything),
                     counted(result.records.duplicated, "duplicate"),
                     counted(result.records.reordered, "record"));
}

std::string campaign_text(const explore::Summary& summary, const std::filesystem::path& folder,
                          const TextOptions& options) {
  std::string text;
  for (const explore::Case* each : summary.distinct_cases()) {
    const std::string file = (folder / finding_file(each->discovery).name).string();
    const std::string word = printable(shell_word(file));
    text += fmt::format("{}\nReplay it: highwater run {}\n",
                        discovery_text(each->discovery, options), word);
    if (!each->discovery.is_shrunk && each->discovery.symptom.kind)
      text += fmt::format("There was no time to finish shrinking it: highwater shrink {}\n", word);
    text += "\n";
  }
  const explore::Shard& shard = summary.shard;
  text +=
      fmt::format("What seed {} covered{}\n", summary.seed,
                  shard.count > 1 ? fmt::format(" in shard {}/{}", shard.number, shard.count) : "");
  text += coverage_text(summary.tally) + "\n" + wrapped(conclusion_text(summary), 0) + "\n";
  if (summary.interrupted) text += "  The campaign was interrupted before its end.\n";
  if (summary.zone_losses_left_out() > 0) {
    text +=
        "  " +
        wrapped(
            fmt::format(
                "Caveat: there was time for only {} of the {} that lose each rack and server in "
                "turn, so a plain weakness may have been missed. Without --time all are played.",
                number_text(summary.tally.zone_losses), counted(summary.zone_losses, "run")),
            2) +
        "\n";
  }
  if (summary.tally.unworkable > 0) {
    text += fmt::format("  Caveat: in {} the cluster would not settle even without faults.\n",
                        counted(summary.tally.unworkable, "run"));
  }
  if (summary.tally.cut_short > 0) {
    text += fmt::format("  Caveat: {} had not settled when Highwater stopped waiting.\n",
                        counted(summary.tally.cut_short, "run"));
  }
  for (const std::string& caveat : summary.caveats)
    text += "  " + wrapped("Caveat: " + printable(caveat), 2) + "\n";
  return text;
}

}  // namespace highwater::report
