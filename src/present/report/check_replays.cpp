// The runs that show what `check` found.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "explore/fuzz/discovery.hpp"
#include "present/report/check.hpp"
#include "present/report/history.hpp"
#include "present/report/known_bug.hpp"
#include "present/report/phrases.hpp"
#include "run/simulation.hpp"
#include "scenario/json/write.hpp"

namespace highwater::report {
namespace {

scenario::Scenario titled_witness(const check::Harm& harm, check::Hazard hazard) {
  scenario::Scenario scenario = *harm.witness;
  scenario.experiment = {};
  const std::string_view meaning = check::all_hazards.at(raw(hazard)).meaning;
  const std::string prefix = harm.cluster.empty() ? "" : harm.cluster.substr(0, 50) + "-";
  if (harm.fail_over) {
    scenario.name = prefix + std::string{name_of(hazard)};
    scenario.description = fmt::format("{}.", meaning);
    return scenario;
  }
  const std::string& topic = scenario.topics.front().name;
  scenario.name = fmt::format("{}{}-{}", prefix, topic.substr(0, 150), name_of(hazard));
  scenario.description = fmt::format(
      "{}. {}-0 stands for every partition{} with the same settings, clients and kind of "
      "placement.",
      meaning, topic, harm.cluster.empty() ? "" : " of " + harm.cluster);
  return scenario;
}

std::string tell_damage(const cluster::Result& replay, const check::Harm& harm) {
  const audit::RecordCounts& records = replay.records;
  const auto has_finding = [&](FindingKind kind) {
    return std::ranges::count(replay.findings, kind, &audit::Finding::kind) > 0;
  };
  if (harm.outcome == check::Outcome::unavailable) {
    if (has_finding(FindingKind::hanging_transaction))
      return "A transaction hangs, and read_committed never gets past it.";
    const cluster::PartitionStatus& partition = replay.status.partitions.front();
    if (partition.unwritable < 10s)
      return "Meanwhile the quorum has no majority, so no leader can be elected.";
    return fmt::format(
        "{} fail until the fault is over.",
        partition.unreadable * 2 > partition.unwritable ? "Writes and reads" : "Writes");
  }
  if (replay.scenario->topics.front().name == transaction_topic_name)
    return "The coordinator forgets transactions, which can leave them torn or hanging.";
  if (has_finding(FindingKind::torn_transaction) && !has_finding(FindingKind::acked_loss))
    return "A committed transaction is torn: readers get only some of it.";
  if (records.lost > 0)
    return fmt::format("{} gone.", counted(records.lost, "acknowledged record") +
                                       (records.lost == 1 ? " is" : " are"));
  if (records.skipped > 0)
    return fmt::format("A group never processes {}.", counted(records.skipped, "record"));
  return replay.forgotten.empty() ? "Committed offsets or records are gone."
                                  : "The cluster's metadata is gone.";
}

std::string tell_outage(const cluster::Result& replay, const check::Harm& harm) {
  const cluster::CrossingTotals totals = replay.crossing_totals();
  return fmt::format(
      "{} loses power, and its clients fail over to {}. In all, they leave {} behind, skip {} and "
      "read {} again.",
      harm.cluster, harm.fail_over->to, counted(totals.left_behind, "acknowledged record"),
      number_text(replay.records.skipped), number_text(totals.reread));
}

std::string replay_text(const check::Rehearsal& rehearsal) {
  return scenario::write(*rehearsal.result->scenario);
}

}  // namespace

cluster::Result replay_of(const check::Harm& harm, check::Hazard hazard) {
  return cluster::run(titled_witness(harm, hazard));
}

std::string tell_example(const cluster::Result& replay, const check::Harm& harm) {
  if (harm.fail_over) return tell_outage(replay, harm);
  constexpr std::size_t most_steps = 3;
  std::vector<std::string> steps;
  for (const HistoryLine& line : history_lines(replay)) {
    if (line.weight == HistoryLine::Weight::step &&
        steps.size() < std::min(most_steps, replay.scenario->timeline.size()))
      steps.push_back(line.text);
  }
  std::string text = fmt::format("{}. {}", fmt::join(steps, "; then "), tell_damage(replay, harm));
  const auto bug =
      std::ranges::find_if(replay.known_bugs, [](const auto& each) { return each.has_value(); });
  if (harm.outcome == check::Outcome::loss && bug != replay.known_bugs.end())
    text += fmt::format(" This is {}.", bug_title((*bug)->fix));
  return text;
}

std::map<std::string, std::string> witness_files(const check::Findings& findings) {
  std::map<std::string, std::string> files;
  std::set<std::pair<const scenario::Scenario*, std::string>> saved;
  for (const check::Row* row : findings.matrix.rows()) {
    for (const check::Hazard hazard : findings.hazards) {
      const check::Harm& harm = row->harms[hazard];
      if (!harm.witness || !saved.emplace(harm.witness.get(), harm.cluster).second) continue;
      const scenario::Scenario witness = titled_witness(harm, hazard);
      const std::string stem = fmt::format("{}-{}", name_of(harm.outcome), witness.name);
      std::string name = stem + ".json";
      for (int copy = 2; files.contains(name); ++copy) name = fmt::format("{}-{}.json", stem, copy);
      files[name] = scenario::write(explore::as_finding(cluster::Simulation{witness}.finish(), {}));
    }
  }
  if (findings.plan) files["plan.json"] = replay_text(findings.plan->rehearsal);
  if (findings.plan && findings.plan->advice)
    files["advised-plan.json"] = replay_text(findings.plan->advice->rehearsal);
  return files;
}

}  // namespace highwater::report
