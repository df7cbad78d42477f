// A sweep's runs as JSON and as CSV.
#include "present/report/command.hpp"
#include "present/report/csv.hpp"
#include "present/report/json.hpp"
#include "present/report/json_values.hpp"
#include "present/report/phrases.hpp"
#include "present/report/sweep.hpp"

namespace highwater::report {
namespace {

constexpr auto crossing_counts = std::to_array<Named<std::int64_t cluster::CrossingTotals::*>>({
    {"left_behind", &cluster::CrossingTotals::left_behind},
    {"reread", &cluster::CrossingTotals::reread},
    {"mirrored", &cluster::CrossingTotals::mirrored},
    {"missing", &cluster::CrossingTotals::missing},
    {"mirror_duplicated", &cluster::CrossingTotals::duplicated},
});

void add_crossing(Json& json, const cluster::CrossingTotals& totals) {
  for (const auto& [name, field] : crossing_counts) json[std::string{name}] = totals.*field;
  json["max_lag_ms"] = json_of(totals.max_lag);
  json["recovery_ms"] = json_of(totals.recovery);
}

void add_crossing(std::vector<std::string>& cells, const cluster::CrossingTotals& totals) {
  for (const auto& [name, field] : crossing_counts) cells.push_back(std::to_string(totals.*field));
  cells.push_back(milliseconds_text(totals.max_lag));
  cells.push_back(totals.recovery ? milliseconds_text(*totals.recovery) : "");
}

Json row_json(const SweepReport& report, const explore::SweepRow& row) {
  Json values = Json::object();
  const std::vector<std::string> given = report.values_of(row);
  for (std::size_t axis = 0; axis < given.size(); ++axis)
    values[report.sweep.axes[axis].key] = given[axis];
  Json json{{"values", values},
            {"seed", row.seed},
            {"ok", row.ok},
            {"verdict", name_of(row.verdict)},
            {"settled", row.settled},
            {"records", counts_json(row.records)},
            {"offline_ms", json_of(row.offline)},
            {"under_min_isr_ms", json_of(row.under_min_isr)},
            {"unwritable_ms", json_of(row.unwritable)},
            {"unreadable_ms", json_of(row.unreadable)},
            {"isr_shrinks", row.isr_shrinks},
            {"roll_stuck", row.roll_stuck},
            {"longest_stall_ms", json_of(row.longest_stall)},
            {"latency_p99_ms", json_of(row.p99)},
            {"digest", digest_text(row.digest)},
            {"command", report.command_for(row)}};
  if (row.crossing) add_crossing(json, *row.crossing);
  return json;
}

}  // namespace

std::string SweepReport::command_for(const explore::SweepRow& row) const {
  return run_command_text(source, sweep.overrides_of(row.cell, row.seed));
}

std::vector<std::string> SweepReport::values_of(const explore::SweepRow& row) const {
  std::vector<std::string> values;
  for (const std::size_t index : sweep.indices_of(row.cell))
    values.push_back(sweep.axes[values.size()].values[index]);
  return values;
}

bool SweepReport::has_crossings() const {
  return std::ranges::any_of(rows, [](const auto& row) { return row.crossing.has_value(); });
}

std::string sweep_json(const SweepReport& report) {
  const auto convert = [&](const explore::SweepRow& row) { return row_json(report, row); };
  return dump(
      {{"format", 1}, {"caveats", report.caveats}, {"rows", json_array(report.rows, convert)}}, 2);
}

std::string sweep_csv(const SweepReport& report) {
  std::vector<std::string> cells;
  cells.reserve(report.sweep.axes.size());
  for (const explore::Axis& axis : report.sweep.axes) cells.push_back(axis.key);
  cells.insert(cells.end(), {"seed", "ok", "verdict"});
  for (const auto& [name, field] : audit::record_count_fields) cells.emplace_back(name);
  cells.insert(cells.end(),
               {"offline_ms", "under_min_isr_ms", "longest_stall_ms", "latency_p99_ms",
                "unwritable_ms", "unreadable_ms", "isr_shrinks", "roll_stuck", "command"});
  const bool has_crossings = report.has_crossings();
  if (has_crossings) {
    for (const auto& [name, field] : crossing_counts) cells.emplace_back(name);
    cells.insert(cells.end(), {"max_lag_ms", "recovery_ms"});
  }
  std::string text = csv_line(cells);

  for (const explore::SweepRow& row : report.rows) {
    cells = report.values_of(row);
    cells.insert(cells.end(), {std::to_string(row.seed), row.ok ? "true" : "false",
                               std::string{name_of(row.verdict)}});
    for (const auto& [name, field] : audit::record_count_fields)
      cells.push_back(std::to_string(row.records.*field));
    cells.insert(cells.end(),
                 {milliseconds_text(row.offline), milliseconds_text(row.under_min_isr),
                  milliseconds_text(row.longest_stall), row.p99 ? milliseconds_text(*row.p99) : "",
                  milliseconds_text(row.unwritable), milliseconds_text(row.unreadable),
                  std::to_string(row.isr_shrinks), row.roll_stuck ? "true" : "false",
                  report.command_for(row)});
    if (has_crossings) add_crossing(cells, row.crossing.value_or(cluster::CrossingTotals{}));
    text += csv_line(cells);
  }
  return text;
}

}  // namespace highwater::report
