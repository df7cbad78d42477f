// One finding of a campaign: what it is, its story, and what would have prevented it.
#include <fmt/format.h>

#include "present/report/campaign.hpp"
#include "present/report/history.hpp"
#include "present/report/known_bug.hpp"
#include "present/report/phrases.hpp"
#include "run/simulation.hpp"
#include "scenario/json/write.hpp"

namespace highwater::report {
namespace {

constexpr std::size_t most_topics_named = 24;

std::string symptom_text(const explore::Symptom& symptom) {
  if (!symptom.kind) return "a bug in Highwater";
  const std::string_view kind = name_of(*symptom.kind);
  if (symptom.permitted_by)
    return fmt::format("{}, permitted by {}", kind, name_of(*symptom.permitted_by));
  if (symptom.is_violation()) return fmt::format("{}, a violation", kind);
  return fmt::format("{}, {}", kind,
                     symptom.kind == FindingKind::skipped_records
                         ? "by a group that commits before it processes"
                         : "not promised without idempotence");
}

std::string paragraph(const std::string& text) {
  return text.empty() ? "" : "  " + wrapped(text, 2) + "\n";
}

// "Beyond the budget" sounds like an excuse. When one zone is enough, it is the very point.
std::string tell_zone(const cluster::Result& result, const explore::Symptom& symptom) {
  const bool is_beyond = symptom.permitted_by == Permit::fault_budget ||
                         symptom.permitted_by == Permit::controller_storage;
  if (!is_beyond || result.suspects.empty() || !explore::took_one_zone(result)) return "";
  const cluster::NodeInfo& first = result.layout->node(result.suspects.front());
  const std::string zone =
      result.suspects.size() == 1
          ? "one machine, " + first.name
          : "one rack, " + printable(server_of(*result.scenario, first).rack.value());
  const std::int64_t faults = explore::count_faults(*result.scenario);
  if (faults == 1) return fmt::format("It does not survive the loss of {}.", zone);
  return fmt::format("It took {} faults together. Only {}, stopped uncleanly or lost data.", faults,
                     zone);
}

std::string tell_topics(const explore::Discovery& discovery, const TextOptions& options) {
  if (discovery.topics.empty() || !discovery.partition_class) return "";
  const std::size_t most = options.everything ? discovery.topics.size() : most_topics_named;
  std::string text =
      fmt::format("It applies to {}.", printable(enumerated(discovery.topics, most)));
  if (!discovery.is_confirmed) return text + " It was found on one such partition by itself.";
  return text + (*discovery.is_confirmed
                     ? " The same faults do it to your whole scenario."
                     : " It was found on one such partition by itself, and the same faults did not "
                       "bring it about in your whole scenario.");
}

std::string tell_prevention(const explore::Discovery& discovery) {
  if (const auto& bug = discovery.known_bug) {
    const FixInfo& fix = info_of(bug->fix);
    return fmt::format("Prevented, in a rerun, by --with {}{}. {}.", fix.name,
                       bug->is_enough ? "" : " and other fixes", fix.meaning);
  }
  if (!discovery.remedies) return "";
  if (discovery.remedies->empty())
    return "No setting that Highwater tried would have prevented it.";
  std::vector<std::string> names;
  for (const explore::Remedy each : *discovery.remedies)
    names.emplace_back(name_in(explore::remedy_names, each));
  return fmt::format("Prevented, in a rerun, by {}.", enumerated(names, names.size()));
}

std::string story_of(const cluster::Result& result, const explore::Symptom& symptom,
                     const TextOptions& options) {
  if (symptom.verdict != Verdict::no_loss) return findings_text(result, options);
  const audit::RecordCounts& records = result.records;
  return history_text(result, options.everything) +
         (symptom.kind == FindingKind::skipped_records
              ? fmt::format("  The group never processes {}.\n", counted(records.skipped, "record"))
              : fmt::format("  The logs hold {} and {} out of order.\n",
                            counted(records.duplicated, "duplicate"),
                            counted(records.reordered, "record")));
}

}  // namespace

FindingFile finding_file(const explore::Discovery& discovery) {
  scenario::Scenario scenario = discovery.scenario;
  scenario.name = discovery.symptom.kind ? name_of(*discovery.symptom.kind) : "assertion";
  scenario.description = fmt::format("{}{}{}.", discovery.is_shrunk ? "Shrunk" : "Found",
                                     scenario::finding_mark, symptom_text(discovery.symptom));
  std::string text = scenario::write(scenario);
  return {fmt::format("{}-{:08x}.json", scenario.name, sim::fold(0, text) >> 32U), std::move(text)};
}

std::string discovery_text(const explore::Discovery& discovery, const TextOptions& options) {
  const explore::Symptom& symptom = discovery.symptom;
  const std::string title =
      fmt::format("Found {}, with {}\n", symptom_text(symptom),
                  counted(explore::count_faults(discovery.scenario), "fault"));
  if (!symptom.kind) return fmt::format("{}  {}\n", title, printable(symptom.assertion));
  cluster::Result result = cluster::Simulation{discovery.scenario}.finish();
  cluster::explain(result);
  return title + paragraph(symptom.is_violation() ? tell_known_bug(discovery.known_bug) : "") +
         paragraph(tell_topics(discovery, options)) + paragraph(tell_zone(result, symptom)) +
         story_of(result, symptom, options) + paragraph(tell_prevention(discovery));
}

}  // namespace highwater::report
