// Sentences about mirrors, and about what goes wrong between clusters.
#include <fmt/format.h>

#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"

namespace highwater::report {

std::string Narrator::tell_event(NodeId mirror, const MirrorEvent& event) const {
  using enum MirrorEvent::Kind;
  const std::string who = printable(layout().name_of(mirror));
  switch (event.kind) {
    case tasks_started: return who + " starts its tasks, from the positions that it has stored";
    case tasks_revoked: return who + " stops its tasks: its worker finds no group coordinator";
    case record_refused:
      return fmt::format("a task of {} fails on {} with {}, and copies no more", who,
                         layout().name_of(*event.partition), tell_error(event.error));
    case transaction_failed:
      return fmt::format(
          "a task of {} cannot commit its transaction, fails with {}, and copies no more", who,
          tell_error(event.error));
    case found_gap: break;
  }
  return fmt::format("a task of {} fails: records of {} have expired before it could copy them",
                     who, layout().name_of(*event.partition));
}

std::string Narrator::tell_sync(NodeId mirror, const GroupOffsetSynced& synced) const {
  return fmt::format(
      "{} translates offset {} of {} to offset {} of {}, and commits that for group {}",
      printable(layout().name_of(mirror)), synced.upstream.value, layout().name_of(synced.source),
      synced.downstream.value, layout().name_of(synced.partition),
      printable(layout().name_of(synced.group)));
}

std::string Narrator::tell_across_clusters(const audit::Finding& finding) const {
  const std::string records = fmt::format("{} of {}", counted(finding.count, "record"),
                                          layout().name_of(*finding.partition));
  if (finding.kind == FindingKind::mirror_gap) {
    return fmt::format("{} has passed over {} without an error, and will never copy {}.",
                       printable(layout().name_of(*finding.mirror)), records,
                       finding.count == 1 ? "it" : "them");
  }
  if (finding.kind == FindingKind::mirror_duplicate) {
    return fmt::format("{} is in exactly-once mode, yet has copied {} again.",
                       printable(layout().name_of(*finding.mirror)), records);
  }
  if (finding.kind == FindingKind::aborted_copy) {
    return fmt::format(
        "{} has copied {} whose transaction was aborted. On its target nothing says so.",
        printable(layout().name_of(*finding.mirror)), records);
  }
  if (finding.kind == FindingKind::translation_skip) {
    return fmt::format(
        "Group {} resumes from a translated offset beyond {} that it has not processed.",
        printable(layout().name_of(*finding.group)), records);
  }
  return fmt::format("{} had not reached the other cluster when time was up.", records);
}

}  // namespace highwater::report
