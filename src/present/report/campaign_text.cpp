#include <fmt/format.h>
#include <fmt/ranges.h>

#include "present/report/campaign.hpp"
#include "present/report/phrases.hpp"

namespace highwater::report {
namespace {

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

std::string subjects_text(const explore::Summary& summary) {
  if (summary.classes == 0) return "";
  return labelled(
      "Partitions",
      fmt::format("{} of equal settings, clients and shape over racks; one partition of each was "
                  "played by itself, at a light load",
                  summary.classes == 1 ? "1 class" : number_text(summary.classes) + " classes"));
}

std::string causes_text(const explore::Tally& tally) {
  std::vector<std::string> causes;
  for (const auto& [fix, runs] : runs_by_bug(tally))
    causes.push_back(fmt::format("{} {}", name_of(fix), number_text(runs)));
  if (tally.unexplained > 0) causes.push_back("unexplained " + number_text(tally.unexplained));
  return causes.empty() ? "" : labelled("Violations", fmt::format("{}", fmt::join(causes, "; ")));
}

std::string coverage_text(const explore::Summary& summary) {
  const explore::Tally& tally = summary.tally;
  std::vector<std::string> faults;
  for (const auto& [name, kind] : explore::fault_kind_names) {
    const std::int64_t count = tally.faults.at(raw(kind));
    if (count > 0) faults.push_back(fmt::format("{} {}", name, number_text(count)));
  }
  const bool has_mirrored = tally.situations.at(raw(explore::Situation::mirror_at_work)) > 0;
  std::vector<std::string> reached;
  std::vector<std::string_view> missed;
  for (const auto& [name, situation] : explore::situation_names) {
    const std::int64_t count = tally.situations.at(raw(situation));
    if (count > 0) {
      reached.push_back(fmt::format("{} {}", name, number_text(count)));
    } else if (situation < explore::Situation::mirror_at_work || has_mirrored) {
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
         causes_text(tally) + subjects_text(summary) +
         labelled("Played", fmt::format("{}; {}; {}", simulated_text(tally.simulated_ms),
                                        counted(tally.events, "event"),
                                        counted(tally.acked, "acknowledged record"))) +
         labelled("Faults", listed(faults)) +
         labelled("Left out", listed(explore::names_left_out(summary.faults))) +
         labelled("Reached", listed(reached)) + labelled("Not reached", listed(missed));
}

std::string conclusion_text(const explore::Summary& summary) {
  const explore::Tally& tally = summary.tally;
  const std::string runs = fmt::format("{} ({})", counted(tally.runs, "run"),
                                       rough_text(std::chrono::milliseconds{summary.wall_ms}));
  if (const std::vector<explore::Discovery> findings = summary.findings(); !findings.empty()) {
    const bool are_kafkas = std::ranges::all_of(findings, [](const explore::Discovery& each) {
      return each.known_bug && info_of(each.known_bug->fix).is_proposed();
    });
    return fmt::format(
        "{} in {}.{}{}", counted(std::ssize(findings), "finding"), runs,
        are_kafkas && !summary.goal.bug
            ? " Nothing but Kafka's own bugs was found; --with proposed leaves them out."
            : "",
        summary.is_done() ? " --keep-going looks for more." : "");
  }
  if (tally.runs == 0) return "No run was played.";
  const explore::Goal& goal = summary.goal;
  if (goal.bug) return fmt::format("No case of {} in {}.", name_of(*goal.bug), runs);
  if (goal.violations_only) return fmt::format("No violation in {}.", runs);
  std::string text = fmt::format("No {} in {}.", goal.kind ? name_of(*goal.kind) : "loss", runs);
  if (tally.excused > 0) {
    text += fmt::format(
        " That leaves out {} in which faults beyond the budget lost records; --any-faults shows "
        "those.",
        counted(tally.excused, "run"));
  }
  if (tally.left_behind > 0) {
    text += fmt::format(
        " In {}, acknowledged records had not reached the other cluster, as asynchronous mirroring "
        "permits; --find left-behind shows one.",
        counted(tally.left_behind, "run"));
  }
  return tally.acked == 0
             ? text + " No record was acknowledged in any of them, so none could be lost."
             : text;
}

}  // namespace

std::string campaign_text(const explore::Summary& summary, const std::filesystem::path& folder,
                          const TextOptions& options) {
  std::string text;
  for (const explore::Discovery& each : summary.findings()) {
    const std::string word = printable(shell_word((folder / finding_file(each).name).string()));
    text += fmt::format("{}\nReplay it: highwater run {}\n", discovery_text(each, options), word);
    if (!each.is_shrunk && each.symptom.kind)
      text += fmt::format("There was no time to finish shrinking it: highwater shrink {}\n", word);
    text += "\n";
  }
  const explore::Shard& shard = summary.shard;
  text +=
      fmt::format("What seed {} covered{}\n", summary.seed,
                  shard.count > 1 ? fmt::format(" in shard {}/{}", shard.number, shard.count) : "");
  text += coverage_text(summary) + "\n" + wrapped(conclusion_text(summary), 0) + "\n";
  if (summary.interrupted) text += "  The campaign was interrupted before its end.\n";
  if (summary.zone_losses_left_out() > 0) {
    text +=
        "  " +
        wrapped(
            fmt::format(
                "Caveat: there was time for only {} of the {} that try the plain ways to lose "
                "records, so a plain weakness may have been missed. Without --time all are played.",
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
