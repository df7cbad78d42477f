#include "scenario/import/import.hpp"

#include <fmt/format.h>

#include "scenario/import/stages.hpp"
#include "scenario/json/write.hpp"

namespace highwater::importer {
namespace {

void build(Draft& draft) {
  choose_release(draft);
  if (draft.remarks.has_errors()) return;
  choose_elr(draft);
  SettingsFilter filter{draft.scenario.kafka, draft.scenario.cluster.mode, draft.remarks};
  merge_plans(draft);
  add_servers(draft, filter);
  add_racks(draft);
  add_topics(draft, filter);
  add_clients(draft, filter);
  add_timeline(draft);
  filter.report();
}

// Reading it back is the proof that it runs, and finds the settings that Kafka refuses together.
std::optional<std::string> checked_text(Draft& draft) {
  std::string text = scenario::write_for_review(draft.scenario);
  const scenario::Reading reading = scenario::read(text, "");
  for (const scenario::Diagnostic& each : reading.diagnostics) {
    if (each.severity == scenario::Severity::error) {
      draft.remarks.error({}, fmt::format("{} (at {} in the scenario)", each.cause, each.field));
    } else {
      draft.remarks.warn({}, each.cause);
    }
  }
  if (!reading.scenario) return std::nullopt;
  warn_of_risks(*reading.scenario, draft.remarks);
  return text;
}

}  // namespace

Imported import_cluster(std::span<const scenario::Source> sources, const Options& options) {
  Draft draft{.options = options, .scenario = {.name = "imported"}};
  for (const scenario::Source& source : sources)
    read_into(draft.facts, source.file, source.bytes, draft.remarks);
  if (!draft.remarks.has_errors()) build(draft);
  Imported imported;
  if (!draft.remarks.has_errors()) imported.scenario = checked_text(draft);
  imported.remarks = draft.remarks.take();
  if (!imported.scenario)
    std::erase_if(imported.remarks,
                  [](const Remark& remark) { return remark.kind < Remark::Kind::warning; });
  return imported;
}

}  // namespace highwater::importer
