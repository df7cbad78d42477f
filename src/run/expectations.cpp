#include "run/expectations.hpp"

#include <algorithm>

#include "run/inspection.hpp"
#include "run/selection.hpp"

namespace highwater::cluster {
namespace {

using scenario::Check;
using scenario::Field;
using scenario::Found;

Found offset_of(const boost::container::flat_map<BrokerId, Offset>& offsets, const Check& check) {
  for (const auto& [broker, offset] : offsets) {
    if (check.key == std::to_string(raw(broker))) return offset.value;
  }
  return {};
}

Found field_of(const PartitionStatus& partition, const Check& check) {
  const PartitionState& state = *partition.state;
  switch (check.field) {
    case Field::replicas: return state.replicas;
    case Field::leader: return state.leader ? Found{std::int64_t{raw(*state.leader)}} : Found{};
    case Field::leader_epoch: return std::int64_t{raw(state.leader_epoch)};
    case Field::partition_epoch: return std::int64_t{raw(state.partition_epoch)};
    case Field::isr: return state.isr;
    case Field::elr: return state.elr;
    case Field::last_known_elr: return state.last_known_elr;
    case Field::high_watermark:
      return partition.high_watermark ? Found{partition.high_watermark->value} : Found{};
    case Field::log_end: return offset_of(partition.log_ends, check);
    case Field::high_watermarks: return offset_of(partition.high_watermarks, check);
    case Field::offline_ms: return partition.offline;
    case Field::under_min_isr_ms: return partition.under_min_isr;
    case Field::unwritable_ms: return partition.unwritable;
    case Field::unreadable_ms: return partition.unreadable;
    case Field::last_stable_offset:
      return partition.last_stable_offset ? Found{partition.last_stable_offset->value} : Found{};
    default: HW_UNREACHABLE();
  }
}

Found field_of(const NodeStatus& node, const Check& check) {
  if (check.field == Field::state) return std::string{name_of(node.state)};
  return node.reason ? Found{std::string{*node.reason}} : Found{};
}

Found field_of(const audit::RecordCounts& records, const Check& check) {
  const auto* const field = row_named(audit::record_count_fields, name_of(check.field));
  HW_ASSERT(field != nullptr);
  return records.*field->value;
}

Found latency_of(const audit::Account& account, const Check& check) {
  const std::int64_t percent = check.key == "max" ? 100 : std::stoi(check.key->substr(1));
  const std::optional<Duration> latency = account.latency.percentile(percent);
  return latency ? Found{*latency} : Found{};
}

Found field_of(const audit::Account& account, const Check& check) {
  switch (check.field) {
    case Field::errors:
      for (const auto& [error, count] : account.errors) {
        if (check.key == name_of(error)) return count;
      }
      return std::int64_t{0};
    case Field::latency_ms: return latency_of(account, check);
    case Field::longest_stall_ms: return account.longest_stall;
    default: return field_of(account.records, check);
  }
}

Found field_of(const ConsumerStatus& consumer, const Check& check, const Layout& layout) {
  if (check.field == Field::lag) return consumer.lag;
  if (check.field == Field::generation)
    return consumer.generation ? Found{std::int64_t{raw(*consumer.generation)}} : Found{};
  if (check.field != Field::assignment) return field_of(consumer.account, check);
  std::vector<std::string> names;
  names.reserve(consumer.assignment.size());
  for (const PartitionId partition : consumer.assignment)
    names.push_back(layout.name_of(partition));
  return names;
}

Found field_of(const audit::MirrorAccount& mirror, const Check& check) {
  return check.field == Field::lag ? Found{mirror.lag} : Found{mirror.max_lag};
}

Found field_of(const Result& result, const Check& check) {
  const CrossingTotals totals = result.crossing_totals();
  switch (check.field) {
    case Field::max_lag_ms: return totals.max_lag;
    case Field::mirrored: return totals.mirrored;
    case Field::missing: return totals.missing;
    case Field::mirror_duplicated: return totals.duplicated;
    case Field::left_behind: return totals.left_behind;
    case Field::reread: return totals.reread;
    case Field::processed: return result.processor_totals().processed;
    case Field::processor_duplicated: return result.processor_totals().duplicated;
    case Field::processor_missing: return result.processor_totals().missing;
    case Field::recovery_ms: return totals.recovery ? Found{*totals.recovery} : Found{};
    default: return field_of(result.records, check);
  }
}

// The observer and the ledger change only as they observe, and the metadata not by routine.
Stir stir_behind(Field field) {
  switch (field) {
    using enum Field;
    case replicas:
    case leader:
    case leader_epoch:
    case partition_epoch:
    case isr:
    case elr:
    case last_known_elr:
    case errors: return Stir::news;
    case high_watermark:
    case high_watermarks:
    case latency_ms: return Stir::observation;
    default:
      return row_named(audit::record_count_fields, name_of(field)) != nullptr ? Stir::observation
                                                                              : Stir::event;
  }
}

std::vector<NodeId> clients_named(const Layout& layout, NodeKind kind, const std::string& pattern) {
  return layout.nodes_where([&](const NodeInfo& node) {
    return node.kind == kind && scenario::glob_matches(pattern, node.name);
  });
}

// A violation is expected if the scenario lists its kind, or lists none and expects that verdict.
void check_findings(Result& result) {
  const scenario::Outcome& expected = result.scenario->expect;
  for (const FindingKind kind : expected.findings) {
    const bool found = std::ranges::count(result.findings, kind, &audit::Finding::kind) > 0;
    result.expectations.push_back({found, result.ended_at, {}, CheckedFinding{kind}});
  }
  const bool any_will_do =
      expected.findings.empty() && contains(expected.verdicts, Verdict::violation);
  std::vector<FindingKind> seen = expected.findings;
  for (const audit::Finding& finding : result.findings) {
    if (finding.permitted_by || any_will_do || contains(seen, finding.kind)) continue;
    result.ok = false;
    seen.push_back(finding.kind);
    if (expected.findings.empty()) continue;
    result.expectations.push_back(
        {false, result.ended_at, {}, CheckedFinding{finding.kind, false}});
  }
}

}  // namespace

Watch::Watch(const Layout& layout, scenario::Expectation expectation)
    : expectation_(std::move(expectation)) {
  std::visit(Overloaded{
                 [&](const scenario::PartitionsNamed& named) {
                   partitions_ = layout.partitions_matching(named.pattern);
                 },
                 [&](const scenario::ProducersNamed& named) {
                   clients_ = clients_named(layout, NodeKind::producer, named.pattern);
                 },
                 [&](const scenario::ConsumersNamed& named) {
                   clients_ = clients_named(layout, NodeKind::consumer, named.pattern);
                 },
                 [&](const scenario::MirrorsNamed& named) {
                   clients_ = clients_named(layout, NodeKind::mirror, named.pattern);
                 },
                 [](const scenario::Selector&) {},
             },
             expectation_.subject);
}

template <class Visit>
bool Watch::for_each_check(const Cluster& cluster, Visit visit) const {
  const auto all_checks = [&](auto id, const auto& status, const auto&... more) {
    return std::ranges::all_of(expectation_.checks, [&](const Check& check) {
      return visit(id, check, field_of(status, check, more...));
    });
  };
  if (const auto* selector = std::get_if<scenario::Selector>(&expectation_.subject)) {
    const std::vector<NodeId> nodes = select(cluster, {*selector});
    return !nodes.empty() && std::ranges::all_of(nodes, [&](NodeId id) {
      return all_checks(id, inspect_node(cluster, id));
    });
  }
  if (!partitions_.empty()) {
    const auto exists = [&](PartitionId id) { return cluster.has(id); };
    return std::ranges::any_of(partitions_, exists) &&
           std::ranges::all_of(partitions_, [&](PartitionId id) {
             return !exists(id) || all_checks(id, inspect_partition(cluster, id));
           });
  }
  return !clients_.empty() && std::ranges::all_of(clients_, [&](NodeId id) {
    const NodeKind kind = cluster.layout().node(id).kind;
    if (kind == NodeKind::mirror) return all_checks(id, inspect_mirror(cluster, id));
    return kind == NodeKind::producer
               ? all_checks(id, inspect_producer(cluster, id).account)
               : all_checks(id, inspect_consumer(cluster, id), cluster.layout());
  });
}

std::vector<CheckedField> Watch::check(const Cluster& cluster) const {
  std::vector<CheckedField> checked;
  for_each_check(cluster, [&](auto id, const Check& check, Found found) {
    checked.push_back({cluster.layout().name_of(id), check, std::move(found)});
    return true;
  });
  return checked;
}

std::optional<Stir> Watch::waits_for(const Cluster& cluster) const {
  // A selector can come to match other nodes at any time.
  const bool is_selector = std::holds_alternative<scenario::Selector>(expectation_.subject);
  Stir needed = is_selector ? Stir::event : Stir::news;
  const bool holds =
      for_each_check(cluster, [&](auto /*id*/, const Check& check, const Found& found) {
        if (scenario::holds(check.matcher, found)) return true;
        needed = std::min(needed, stir_behind(check.field));
        return false;
      });
  return holds ? std::nullopt : std::optional{needed};
}

void judge_outcome(Result& result) {
  const scenario::Outcome& expected = result.scenario->expect;
  result.ok = true;
  if (!expected.verdicts.empty()) {
    result.expectations.push_back({contains(expected.verdicts, result.verdict),
                                   result.ended_at,
                                   {},
                                   CheckedVerdict{expected.verdicts, result.verdict}});
  }
  check_findings(result);
  for (const Check& check : expected.records) {
    const CheckedField checked{.check = check, .found = field_of(result, check)};
    result.expectations.push_back({holds(checked), result.ended_at, {}, checked});
  }
  result.ok = result.ok && std::ranges::all_of(result.expectations, &ExpectationResult::ok);
}

}  // namespace highwater::cluster
