#include "report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "report/narrator.hpp"
#include "report/phrases.hpp"

namespace highwater::report {

std::string setting_text(const scenario::Scenario& scenario) {
  std::string kafka = name_of(scenario.kafka);
  for (const auto& [word, fixes] :
       {std::pair{"without", &scenario.without}, {"with", &scenario.with}}) {
    std::vector<std::string> names;
    for (const Fix fix : *fixes) names.emplace_back(name_of(fix));
    if (!names.empty()) kafka += fmt::format(" {} {}", word, enumerated(names));
  }
  const scenario::Cluster& cluster = scenario.cluster;
  const std::string controllers =
      counted(std::ssize(cluster.voters()),
              fmt::format("{}{}", cluster.combined() ? "combined " : "",
                          cluster.uses_zookeeper() ? "ZooKeeper server" : "controller"));
  return fmt::format("Kafka {}, {}, {}, seed {}", kafka,
                     counted(std::ssize(cluster.brokers), "broker"), controllers, scenario.seed);
}

std::string verdict_summary(const cluster::Result& result) {
  const audit::RecordCounts& records = result.records;
  const bool is_clean = result.verdict == Verdict::no_loss;
  std::string summary = "Nothing acknowledged or committed was lost.";
  if (records.lost > 0) {
    summary = fmt::format("{} of {} lost.", number_text(records.lost),
                          counted(records.acked, "acknowledged record"));
  } else if (records.committed_lost > 0) {
    summary =
        counted(records.committed_lost, "committed record") + " lost, none of them acknowledged.";
  } else if (std::ranges::any_of(result.findings, audit::is_loss)) {
    summary = "No producer's record was lost, but a group's commits were.";
  } else if (!is_clean) {
    summary = "No record was lost, but an invariant broke.";
  }
  if (records.failed > 0) summary += fmt::format(" {} failed.", counted(records.failed, "send"));
  if (records.skipped > 0)
    summary += fmt::format(" Consumers skipped {}.", counted(records.skipped, "record"));
  if (records.duplicated > 0)
    summary += fmt::format(" The logs hold {}.", counted(records.duplicated, "duplicate"));
  return summary;
}

std::string label_of(const audit::Finding& finding) {
  if (!finding.permitted_by) return fmt::format("{} (violation)", name_of(finding.kind));
  return fmt::format("{} (permitted by {})", name_of(finding.kind), name_of(*finding.permitted_by));
}

std::string tell_failure(const cluster::Result& result,
                         const cluster::ExpectationResult& expectation) {
  const auto [subject, expected, found] = tell_expectation(result, expectation);
  return fmt::format("{}: expected {}, found {}", subject, expected, found);
}

std::vector<std::string> caveats_in(std::span<const scenario::Diagnostic> diagnostics) {
  std::vector<std::string> caveats;
  for (const scenario::Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity == scenario::Severity::caveat) caveats.push_back(diagnostic.cause);
  }
  return caveats;
}

std::vector<std::string> caveats_of(const cluster::Result& result,
                                    std::span<const scenario::Diagnostic> diagnostics) {
  std::vector<std::string> caveats = caveats_in(diagnostics);
  if (result.cut_short) {
    caveats.emplace_back(
        "the cluster had not settled when Highwater stopped waiting, though its timeouts or its "
        "backlog allow it longer; loss is counted from the replica that has kept the most");
  }
  if (!result.workable)
    caveats.emplace_back("with these settings the cluster does not settle even without faults");
  return caveats;
}

std::vector<std::size_t> by_gravity(const std::vector<audit::Finding>& findings) {
  std::vector<std::size_t> order(findings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, audit::is_graver,
                           [&](std::size_t index) { return findings[index]; });
  return order;
}

bool repeats_a_story(const cluster::Result& result, const audit::Finding& finding) {
  return finding.kind == FindingKind::committed_loss &&
         std::ranges::any_of(result.findings, [&](const audit::Finding& other) {
           return other.kind == FindingKind::acked_loss && other.partition == finding.partition &&
                  other.permitted_by == finding.permitted_by;
         });
}

}  // namespace highwater::report
