#include "present/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"

namespace highwater::report {
namespace {

// Every handover of a leader takes some milliseconds. The table has those.
constexpr Duration least_outage_told = 100ms;

std::string loss_summary(const cluster::Result& result) {
  const audit::RecordCounts& records = result.records;
  const auto has = [&](FindingKind kind) {
    return std::ranges::count(result.findings, kind, &audit::Finding::kind) > 0;
  };
  if (records.lost > 0) {
    return fmt::format("{} of {} lost.", number_text(records.lost),
                       counted(records.acked, "acknowledged record"));
  }
  if (records.committed_lost > 0)
    return counted(records.committed_lost, "committed record") +
           " lost, none of them acknowledged.";
  const auto is_lost_copy = [&](const audit::Finding& each) {
    return is_loss(each) && !result.layout->is_internal(*each.partition);
  };
  if (std::ranges::any_of(result.findings, is_lost_copy))
    return "No producer's record was lost where it was written, but some of a mirror's were.";
  if (has(FindingKind::torn_transaction)) return "A transaction is torn.";
  if (has(FindingKind::aborted_read))
    return "No record was lost, but aborted ones count as committed.";
  if (has(FindingKind::resurrected_key)) return "No record was lost, but a deleted key is back.";
  if (has(FindingKind::hanging_transaction)) return "No record was lost, but a transaction hangs.";
  if (has(FindingKind::committed_loss)) {
    const auto is_of_group = [](const audit::Finding& each) { return is_loss(each) && each.group; };
    return fmt::format("No producer's record was lost, but {} were.",
                       std::ranges::any_of(result.findings, is_of_group)
                           ? "a group's commits"
                           : "a transaction coordinator's records");
  }
  if (std::ranges::any_of(result.findings, audit::is_of_contents))
    return "No record was lost, but processing was not exactly once.";
  if (has(FindingKind::stall))
    return "No record is gone from the logs, but the cluster did not recover.";
  if (!std::ranges::all_of(result.findings, audit::is_across_clusters))
    return "No record was lost, but an invariant broke.";
  if (has(FindingKind::aborted_copy))
    return "No record was lost, but a mirror has copied aborted ones.";
  if (!result.findings.empty()) return "No cluster lost a record of its own.";
  return "Nothing acknowledged or committed was lost.";
}

std::string crossing_summary(const cluster::Result& result) {
  const cluster::CrossingTotals totals = result.crossing_totals();
  std::string text;
  const auto add = [&](std::int64_t count, std::string_view noun, std::string_view sentence) {
    if (count > 0) text += fmt::format(fmt::runtime(sentence), counted(count, noun));
  };
  add(totals.left_behind, "acknowledged record", " A fail-over left {} behind.");
  add(totals.missing, "record", " The mirrors' targets lack {}.");
  add(totals.duplicated, "duplicate", " The mirrors made {}.");
  add(totals.reread, "record", " After failing over, consumers read {} again.");
  return text;
}

std::string processing_summary(const cluster::Result& result) {
  const auto [processed, duplicated, missing] = result.processor_totals();
  if (processed + missing == 0) return "";
  if (duplicated + missing == 0)
    return fmt::format(" Processors gave each of {} one output.", counted(processed, "input"));
  std::vector<std::string> harms;
  if (duplicated > 0) harms.push_back("made " + counted(duplicated, "duplicate"));
  if (missing > 0)
    harms.push_back(fmt::format("left {} without an output", counted(missing, "input")));
  return fmt::format(" Processors {}.", enumerated(harms));
}

std::string servers_text(const scenario::Cluster& cluster) {
  return fmt::format(
      "{}, {}", counted(std::ssize(cluster.brokers), "broker"),
      counted(std::ssize(cluster.voters()),
              fmt::format("{}{}", cluster.combined() ? "combined " : "",
                          cluster.uses_zookeeper() ? "ZooKeeper server" : "controller")));
}

// "east with 3 brokers and west with 5 brokers on 3.9"
std::string clusters_text(const scenario::Scenario& scenario) {
  std::vector<std::string> clusters;
  for (const SiteId site : scenario.sites()) {
    const scenario::Cluster& cluster = scenario.at(site);
    const Release release = scenario.release_of(site);
    clusters.push_back(fmt::format("{} with {}{}", cluster.name,
                                   counted(std::ssize(cluster.brokers), "broker"),
                                   release != scenario.kafka ? " on " + name_of(release) : ""));
  }
  return enumerated(clusters);
}

std::string forgetting_summary(const cluster::Result& result) {
  std::vector<std::string> names;
  for (const PartitionId id : result.forgotten) {
    if (is_shown(result, id)) names.push_back(result.layout->name_of(id));
  }
  return names.empty() ? "" : fmt::format(" The cluster has forgotten {}.", enumerated(names));
}

// " Writes were impossible for 9.21s on orders-0."
std::string outage_summary(const cluster::Result& result, std::string_view what,
                           Duration cluster::PartitionStatus::* outage) {
  const cluster::PartitionStatus* worst = nullptr;
  std::int64_t count = 0;
  for (const cluster::PartitionStatus& each : result.status.partitions) {
    if (each.*outage < least_outage_told || !is_shown(result, each.id)) continue;
    ++count;
    if (worst == nullptr || each.*outage > worst->*outage) worst = &each;
  }
  if (worst == nullptr) return "";
  if (count == 1) {
    return fmt::format(" {} were impossible for {} on {}.", what, rough_text(worst->*outage),
                       result.layout->name_of(worst->id));
  }
  return fmt::format(" {} were impossible for up to {} on {}.", what, rough_text(worst->*outage),
                     counted(count, "partition"));
}

void add_caveats_of_real_clients(const cluster::Result& result, std::vector<std::string>& caveats) {
  if (result.has_departed)
    caveats.emplace_back(
        "this run has left the course that was recorded, and the real clients' requests do not "
        "adapt to it");
  std::int64_t failed = 0;
  for (const cluster::ProducerStatus& each : result.status.producers) {
    if (result.layout->node(each.id).kind == cluster::NodeKind::real)
      failed += each.account.records.failed;
  }
  if (failed > 0)
    caveats.push_back(
        fmt::format("real producers got no acknowledgement for {}. A server cannot see whether "
                    "their applications were told so: kafkajs can report success instead",
                    counted(failed, "record")));
  if (std::ranges::any_of(result.scenario->real_clients, &scenario::RealClient::consumes))
    caveats.emplace_back(
        "a server sees what real consumers fetch, and not what they process, so what they "
        "go back for counts as reprocessed");
  for (const scenario::RealClient& client : result.scenario->real_clients) {
    if (client.is_shared)
      caveats.push_back(
          fmt::format("several groups read one partition as {}, so what they skipped or fetched "
                      "twice is not counted. Give each its own client.id",
                      in_quotes(client.id())));
  }
  if (result.scenario->recording && result.verdict == Verdict::violation)
    caveats.emplace_back("no fix was tried, since recorded requests would not adapt to one");
}

std::string rolls_summary(const cluster::Result& result) {
  std::string text;
  for (const cluster::AdminResult& call : result.admin) {
    const scenario::Action& action = result.scenario->timeline[call.step].action;
    if (call.finished_at ||
        !(call.waiting || std::holds_alternative<scenario::RollingRestart>(action)))
      continue;
    text += fmt::format(" The {} {}{}.", name_of(action),
                        result.is_stuck(call) ? "is stuck" : "has not finished",
                        call.waiting ? ", " + tell_wait(result, *call.waiting) : "");
  }
  return text;
}

// Without this, such a client's silence would read as a quiet run.
std::string refusal_summary(const cluster::Result& result) {
  std::set<std::string> names;
  const auto note_refused = [&](const auto& clients) {
    for (const auto& client : clients) {
      if (client.account.errors.contains(Error::sasl_authentication_failed))
        names.insert(printable(result.layout->name_of(client.id)));
    }
  };
  note_refused(result.status.producers);
  note_refused(result.status.consumers);
  if (names.empty()) return "";
  return fmt::format(" Authentication failed for {}.",
                     names.size() > 3 ? counted(std::ssize(names), "client")
                                      : enumerated(std::vector(names.begin(), names.end())));
}

}  // namespace

std::string setting_text(const scenario::Scenario& scenario) {
  std::string kafka = name_of(scenario.kafka);
  for (const auto& [word, fixes] :
       {std::pair{"without", &scenario.without}, {"with", &scenario.with}}) {
    std::vector<std::string> names;
    for (const Fix fix : *fixes) names.emplace_back(name_of(fix));
    if (!names.empty()) kafka += fmt::format(" {} {}", word, enumerated(names));
  }
  return fmt::format(
      "Kafka {}, {}, seed {}", kafka,
      scenario.names_clusters() ? clusters_text(scenario) : servers_text(scenario.cluster),
      scenario.seed);
}

std::string verdict_summary(const cluster::Result& result) {
  const audit::RecordCounts& records = result.records;
  std::string summary = loss_summary(result) + processing_summary(result) +
                        crossing_summary(result) + forgetting_summary(result) +
                        outage_summary(result, "Writes", &cluster::PartitionStatus::unwritable) +
                        outage_summary(result, "Reads", &cluster::PartitionStatus::unreadable) +
                        rolls_summary(result);
  summary += refusal_summary(result);
  if (records.failed > 0) summary += fmt::format(" {} failed.", counted(records.failed, "send"));
  if (records.unsent > 0) {
    summary +=
        fmt::format(" {} of {} that were due went unsent, because send() was blocked.",
                    number_text(records.unsent), counted(records.sent + records.unsent, "record"));
  }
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
  add_caveats_of_real_clients(result, caveats);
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
