#include "tests/transcripts/transcript.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "present/report/history.hpp"
#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"
#include "scenario/validate/validate.hpp"
#include "tests/support/play.hpp"

namespace highwater::test {
namespace {

std::string list_of(const BrokerList& brokers) {
  std::string text;
  for (const BrokerId broker : brokers) text += fmt::format(",{}", raw(broker));
  return "[" + text.erase(0, 1) + "]";
}

std::string offsets_of(Offset first, std::int64_t count) {
  if (count == 1) return fmt::format("offset {}", first.value);
  return fmt::format("offsets {} to {}", first.value, first.value + count - 1);
}

// These give nothing for a fact that is not theirs.

std::string tell_of_replica(const Fact& fact, const cluster::Layout& layout) {
  const auto of = [&](PartitionId id, const std::string& text) {
    const std::string name = layout.name_of(id);
    return name.starts_with("__") ? "" : fmt::format(", {}: {}", name, text);
  };
  return std::visit(
      Overloaded{
          [&](const RoleChanged& role) {
            const std::string leader = role.leader ? report::broker_name(*role.leader) : "nobody";
            return of(role.partition,
                      fmt::format("{} in epoch {}", role.leads ? "leads" : "follows " + leader,
                                  raw(role.epoch)));
          },
          [&](const BatchAppended& appended) {
            const Batch& batch = appended.batch;
            return of(appended.partition, (appended.leads ? "appends " : "copies ") +
                                              offsets_of(batch.base_offset, batch.records.count));
          },
          [&](const HighWatermarkMoved& moved) {
            return of(moved.partition,
                      fmt::format("high watermark {}", moved.high_watermark.value));
          },
          [&](const DivergenceFound& found) {
            return of(found.partition,
                      fmt::format("hears that its leader ends epoch {} at {}",
                                  raw(found.leaders.epoch), found.leaders.end.value));
          },
          [&](const LogStartMoved& moved) {
            return of(moved.partition, fmt::format("log start {}", moved.log_start.value));
          },
          [&](const IsrProposed& asked) {
            return of(asked.partition, "proposes ISR " + list_of(asked.to));
          },
          [&](const IsrProposalRefused& refused) {
            return of(refused.partition, fmt::format("is refused with {}", name_of(refused.error)));
          },
          [](const auto&) { return std::string{}; },
      },
      fact);
}

std::string tell_of_client(const Fact& fact, const cluster::Layout& layout) {
  return std::visit(
      Overloaded{
          [&](const RecordsAcked& acked) {
            return fmt::format(" is told by {} that {} has {}", report::broker_name(acked.broker),
                               layout.name_of(acked.partition),
                               offsets_of(acked.base_offset.value(), acked.records.count));
          },
          [&](const RecordsFailed& failed) {
            return fmt::format(" gives up {}", report::counted(failed.records.count, "record"));
          },
          [&](const RecordsConsumed& read) {
            return fmt::format(" reads {} of {}", offsets_of(read.base_offset, read.records.count),
                               layout.name_of(read.partition));
          },
          [](const auto&) { return std::string{}; },
      },
      fact);
}

std::string tell_of_voter(const Fact& fact) {
  constexpr auto roles = std::to_array(
      {"unattached", "a follower", "prospective", "a candidate", "the leader", "resigned"});
  const auto* changed = std::get_if<QuorumRoleChanged>(&fact);
  if (changed == nullptr) return "";
  return fmt::format(" is {} in epoch {}", roles.at(raw(changed->role)), raw(changed->epoch));
}

std::string tell_of_mirror(const Fact& fact, const cluster::Layout& layout) {
  if (const auto* synced = std::get_if<GroupOffsetSynced>(&fact)) {
    return fmt::format(" translates offset {} to {}", synced->upstream.value,
                       synced->downstream.value);
  }
  const auto* acked = std::get_if<RecordsAcked>(&fact);
  if (acked == nullptr ||
      layout.name_of(acked->partition).find("offset-syncs") == std::string::npos)
    return "";
  return " has written " + report::counted(acked->records.count, "offset sync");
}

std::string tell(const Fact& fact, const cluster::Layout& layout, const Lines& shown) {
  std::string text;
  if (contains(shown, "replicas")) text += tell_of_replica(fact, layout);
  if (contains(shown, "clients")) text += tell_of_client(fact, layout);
  if (contains(shown, "mirror")) text += tell_of_mirror(fact, layout);
  if (contains(shown, "quorum")) text += tell_of_voter(fact);
  const auto* sent = std::get_if<MessageSent>(&fact);
  if (sent != nullptr && sent->is_request && contains(shown, name_of(sent->api)))
    text += fmt::format(" sends {} to {}", name_of(sent->api), layout.name_of(sent->to));
  return text;
}

std::string outcome_of(const cluster::Result& result) {
  const audit::RecordCounts& records = result.records;
  std::string text =
      fmt::format("   end  {}: {} acknowledged, {} failed, {} lost", name_of(result.verdict),
                  records.acked, records.failed, records.lost);
  for (const audit::Finding& finding : result.findings) {
    if (!audit::is_loss(finding)) text += fmt::format("; {}", name_of(finding.kind));
  }
  return text;
}

}  // namespace

Lines transcript_of(const scenario::Scenario& scenario, const Lines& shown) {
  Lines lines;
  for (const scenario::Diagnostic& each : scenario::validate(scenario)) {
    if (each.severity == scenario::Severity::error) lines.push_back(" error  " + each.cause);
  }
  if (!lines.empty()) return lines;

  Recorder recorder;
  cluster::Simulation simulation{scenario};
  simulation.run_until(time_zero + scenario.duration, &recorder);
  const cluster::Result result = simulation.finish();
  std::vector<report::HistoryLine> told = report::history_lines(result, true);
  for (const auto& [at, node, fact, site] : recorder.heard) {
    const std::string text = tell(fact, *result.layout, shown);
    // It is the cause of a truncation in the same instant, which the history has.
    const Duration earlier{std::holds_alternative<DivergenceFound>(fact) ? 1 : 0};
    if (at > time_zero && !text.empty())
      told.push_back({.at = at - earlier, .text = result.layout->name_of(node) + text});
  }
  std::ranges::stable_sort(told, {}, &report::HistoryLine::at);
  for (const report::HistoryLine& line : told) {
    if (line.at >= time_zero + scenario.duration) break;
    const std::int64_t tenths = (line.at - time_zero) / 100ms;
    lines.push_back(fmt::format("{:3}.{}s  {}", tenths / 10, tenths % 10, line.text));
  }
  lines.push_back(outcome_of(result));
  return lines;
}

Lines difference(const Lines& without, const Lines& with) {
  Lines lines;
  auto next = with.begin();
  for (const std::string& line : without) {
    const auto same = std::find(next, with.end(), line);
    if (same == with.end()) {
      lines.push_back("-" + line);
      continue;
    }
    for (; next != same; ++next) lines.push_back("+" + *next);
    lines.push_back(" " + *next++);
  }
  for (; next != with.end(); ++next) lines.push_back("+" + *next);
  return lines;
}

}  // namespace highwater::test
