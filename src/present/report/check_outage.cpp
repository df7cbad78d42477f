// What the loss of a whole cluster comes to, in words and numbers.
#include <fmt/format.h>

#include <algorithm>

#include "present/report/check.hpp"
#include "present/report/phrases.hpp"

namespace highwater::report {
namespace {

using check::FailOverHarm;

const check::Harm& outage_harm_of(const check::Row& row) {
  return row.harms[check::Hazard::cluster_outage];
}

// The worst first.
std::vector<const check::Row*> rows_in_outage(std::span<const check::Row> rows) {
  std::vector<const check::Row*> tried;
  for (const check::Row& row : rows) {
    if (outage_harm_of(row).fail_over) tried.push_back(&row);
  }
  std::ranges::stable_sort(tried, std::greater{}, [](const check::Row* row) {
    const FailOverHarm& harm = *outage_harm_of(*row).fail_over;
    return std::tuple{harm.kind, !harm.recovery, harm.left_behind, harm.reread};
  });
  return tried;
}

// A run that left nothing behind was lucky, and is no promise.
std::string most_seen(std::int64_t left_behind) {
  if (left_behind == 0) return ", though these runs happened to leave nothing behind";
  return fmt::format(": up to {} in these runs", counted(left_behind, "acknowledged record"));
}

std::string tell_fate(const FailOverHarm& harm, const std::string& cluster) {
  using enum FailOverHarm::Kind;
  const std::string behind = counted(harm.left_behind, "acknowledged record");
  const std::string again = counted(harm.reread, "record");
  switch (harm.kind) {
    case latest_records:
      return fmt::format(
          "Mirroring is asynchronous, so the latest of its {} a second can be lost with {}{}.",
          counted(harm.rate, "record"), cluster, most_seen(harm.left_behind));
    case old_records:
      return fmt::format("{} had not reached {}, some of them older than --max-lag.", behind,
                         harm.to);
    case all_records: return fmt::format("All of its records are lost with {}.", cluster);
    case goes_on: return fmt::format("On {} it reads up to {} again.", harm.to, again);
    case starts_over:
      return fmt::format("It has no offsets on {}, and reads again all that the copies hold.",
                         harm.to);
    case skips: return fmt::format("On {} it skips {}.", harm.to, counted(harm.skipped, "record"));
    case nothing_to_read: return fmt::format("Not all that it reads is on {}.", harm.to);
  }
  HW_UNREACHABLE();
}

std::string recovery_cell(const FailOverHarm& harm) {
  return harm.recovery ? rough_text(*harm.recovery) : "none";
}

std::vector<std::string> topic_cells(const FailOverHarm& harm) {
  return {number_text(harm.rate),
          harm.kind == FailOverHarm::Kind::all_records ? "all" : number_text(harm.left_behind)};
}

std::vector<std::string> group_cells(const FailOverHarm& harm) {
  if (harm.kind == FailOverHarm::Kind::nothing_to_read) return {"not mirrored", "-"};
  return {number_text(harm.skipped),
          harm.kind == FailOverHarm::Kind::starts_over ? "all" : number_text(harm.reread)};
}

std::string outage_table(std::span<const check::Row> all, std::vector<std::string> titles,
                         std::vector<std::string> (*cells_of)(const FailOverHarm&),
                         bool everything) {
  constexpr std::size_t most_rows = 10;
  const std::vector<const check::Row*> rows = rows_in_outage(all);
  if (rows.empty()) return "";
  const std::size_t shown = everything ? rows.size() : std::min(rows.size(), most_rows);
  Rows table{std::move(titles)};
  for (const check::Row* row : std::span{rows}.first(shown)) {
    const FailOverHarm& harm = *outage_harm_of(*row).fail_over;
    const std::vector<std::string> cells = cells_of(harm);
    table.push_back({printable(row->name), harm.to, cells[0], cells[1], recovery_cell(harm)});
  }
  return table_text(table, 2) +
         (shown < rows.size()
              ? fmt::format("  (and {} more; --verbose shows all)\n", rows.size() - shown)
              : "");
}

}  // namespace

std::string tell_fail_over(const check::Harm& harm) {
  const FailOverHarm& seen = harm.fail_over.value();
  std::string fate = tell_fate(seen, harm.cluster);
  if (seen.kind == FailOverHarm::Kind::nothing_to_read) return fate;
  const std::string_view work = seen.is_of_topic() ? "Writing" : "Reading";
  if (!seen.recovery) return fmt::format("{} {} does not go on at {}.", fate, work, seen.to);
  return fmt::format("{} {} goes on {} after the fail-over.", fate, work,
                     rough_text(*seen.recovery));
}

std::string outage_headline(const check::Gate& gate, const check::Matrix& matrix) {
  using enum FailOverHarm::Kind;
  std::string text;
  const auto add = [&](std::span<const check::Row> rows, std::string_view what, auto is_meant) {
    std::vector<std::string> names;
    for (const check::Row* row : rows_in_outage(rows)) {
      const bool is_accepted = gate.accepts(check::Hazard::cluster_outage, row->name);
      if (is_meant(*outage_harm_of(*row).fail_over))
        names.push_back(printable(row->name) + (is_accepted ? " (accepted)" : ""));
    }
    if (!names.empty()) text += fmt::format(" {}: {}.", what, enumerated(names));
  };
  const auto is = [](FailOverHarm::Kind kind) {
    return [kind](const FailOverHarm& harm) { return harm.kind == kind; };
  };
  const auto is_stranded = [](const FailOverHarm& harm) {
    return harm.kind == nothing_to_read || (!harm.recovery && harm.kind != all_records);
  };
  if (std::ranges::any_of(rows_in_outage(matrix.topics), [](const check::Row* row) {
        return outage_harm_of(*row).fail_over->kind != all_records;
      }))
    text = fmt::format(" The loss of a whole cluster takes what is not yet mirrored{}.",
                       most_seen(matrix.left_behind));
  add(matrix.topics, "Not mirrored, and so lost with their cluster", is(all_records));
  add(matrix.topics, "Mirrored too slowly", is(old_records));
  add(matrix.topics, "Not written after a fail-over", is_stranded);
  add(matrix.groups, "Groups that skip records after a fail-over", is(skips));
  add(matrix.groups, "Groups that read everything again", is(starts_over));
  add(matrix.groups, "Groups that cannot go on elsewhere", is_stranded);
  return text;
}

std::string outage_tables(const check::Matrix& matrix, bool everything) {
  const std::string tables =
      outage_table(matrix.topics, {"Topic", "To", "Records/s", "Left behind", "Recovery"},
                   topic_cells, everything) +
      outage_table(matrix.groups, {"Group", "To", "Skipped", "Read again", "Recovery"}, group_cells,
                   everything);
  return tables.empty() ? "" : "\nIf its whole cluster is lost, at worst\n" + tables;
}

}  // namespace highwater::report
