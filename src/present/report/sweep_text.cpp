#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <map>
#include <tuple>

#include "present/report/phrases.hpp"
#include "present/report/sweep.hpp"

namespace highwater::report {
namespace {

using explore::SweepRow;
using Runs = std::vector<const SweepRow*>;

struct Harm {
  std::string_view name;
  bool (*is_in)(const SweepRow&);
};

constexpr auto harms = std::to_array<Harm>({
    {"records are lost", [](const SweepRow& row) { return row.has_loss(); }},
    {"records are left behind",
     [](const SweepRow& row) { return row.crossing && row.crossing->left_behind > 0; }},
    {"the verdict is a violation",
     [](const SweepRow& row) { return row.verdict == Verdict::violation; }},
    {"sends fail", [](const SweepRow& row) { return row.records.failed > 0; }},
    {"records go unsent", [](const SweepRow& row) { return row.records.unsent > 0; }},
    {"writes are impossible for over 5s", [](const SweepRow& row) { return row.unwritable > 5s; }},
    {"reads are impossible for over 5s", [](const SweepRow& row) { return row.unreadable > 5s; }},
    {"a roll is stuck", [](const SweepRow& row) { return row.roll_stuck; }},
    {"writes stall for over 5s", [](const SweepRow& row) { return row.longest_stall > 5s; }},
    {"a partition has no leader", [](const SweepRow& row) { return row.offline > 0s; }},
    {"a partition is below min ISR", [](const SweepRow& row) { return row.under_min_isr > 0s; }},
});

// The runs that agree on every axis but `ignored`, in the order of their values.
std::vector<Runs> runs_by_values(const SweepReport& report, std::optional<std::size_t> ignored) {
  std::map<std::vector<std::size_t>, Runs> grouped;
  for (const SweepRow& row : report.rows) {
    std::vector<std::size_t> indices = report.sweep.indices_of(row.cell);
    if (ignored) indices[*ignored] = 0;
    grouped[indices].push_back(&row);
  }
  std::vector<Runs> groups;
  groups.reserve(grouped.size());
  for (auto& [indices, runs] : grouped) groups.push_back(std::move(runs));
  return groups;
}

template <class Figure>
auto worst_of(const Runs& runs, Figure figure) {
  return figure(
      **std::ranges::max_element(runs, {}, [&](const SweepRow* row) { return figure(*row); }));
}

cluster::CrossingTotals crossing_of(const SweepRow& row) {
  return row.crossing.value_or(cluster::CrossingTotals{});
}

const SweepRow& worst_run(const Runs& runs) {
  return **std::ranges::max_element(runs, {}, [](const SweepRow* row) {
    return std::tuple{row->verdict == Verdict::violation,
                      row->records.lost,
                      row->records.committed_lost,
                      crossing_of(*row).missing,
                      crossing_of(*row).left_behind,
                      !row->ok,
                      row->records.failed,
                      row->records.unsent,
                      row->unwritable,
                      row->longest_stall};
  });
}

// In the order of their titles, as are the others.
std::vector<SweepFigure> crossing_figures_of(const Runs& runs) {
  const auto most = [&](auto figure) -> SweepFigure {
    const std::int64_t worst = worst_of(runs, figure);
    return {worst, number_text(worst)};
  };
  const Duration lag = worst_of(runs, [](const SweepRow& row) { return crossing_of(row).max_lag; });
  return {most([](const SweepRow& row) { return crossing_of(row).left_behind; }),
          most([](const SweepRow& row) { return crossing_of(row).reread; }),
          most([](const SweepRow& row) { return row.records.skipped; }),
          most([](const SweepRow& row) { return crossing_of(row).missing; }),
          {lag.count(), rough_text(lag)}};
}

std::vector<SweepFigure> figures_of(const SweepReport& report, const Runs& runs) {
  const auto most = [&](std::int64_t audit::RecordCounts::* count) -> SweepFigure {
    const std::int64_t worst =
        worst_of(runs, [count](const SweepRow& row) { return row.records.*count; });
    return {worst, number_text(worst)};
  };
  const auto longest = [&](auto time) -> SweepFigure {
    const std::optional<Duration> worst = worst_of(runs, std::mem_fn(time));
    return {worst.value_or(Duration{}).count(), worst ? rough_text(*worst) : "-"};
  };
  const std::int64_t shrinks = worst_of(runs, std::mem_fn(&SweepRow::isr_shrinks));
  const std::int64_t with_loss = std::ranges::count_if(runs, &SweepRow::has_loss);
  std::vector<SweepFigure> figures{{with_loss, fmt::format("{}/{}", with_loss, runs.size())},
                                   most(&audit::RecordCounts::lost),
                                   most(&audit::RecordCounts::duplicated),
                                   most(&audit::RecordCounts::failed),
                                   most(&audit::RecordCounts::unsent),
                                   longest(&SweepRow::longest_stall),
                                   longest(&SweepRow::unwritable),
                                   longest(&SweepRow::unreadable),
                                   longest(&SweepRow::offline),
                                   longest(&SweepRow::under_min_isr),
                                   {shrinks, number_text(shrinks)},
                                   longest(&SweepRow::p99)};
  if (report.has_crossings())
    std::ranges::move(crossing_figures_of(runs), std::inserter(figures, figures.begin() + 2));
  return figures;
}

// With an axis ignored, its lines are not cells and have no numbers.
std::string sweep_table(const SweepReport& report, const std::vector<Runs>& groups,
                        std::optional<std::size_t> ignored) {
  Rows lines;
  const auto add = [&](const std::string& number, const std::vector<std::string>& values,
                       const std::vector<std::string>& figures) {
    std::vector<std::string>& line = lines.emplace_back();
    if (!ignored) line.push_back(number);
    for (std::size_t axis = 0; axis < values.size(); ++axis) {
      if (axis != ignored) line.push_back(printable(values[axis]));
    }
    line.insert(line.end(), figures.begin(), figures.end());
  };
  std::vector<std::string> keys;
  keys.reserve(report.sweep.axes.size());
  for (const explore::Axis& axis : report.sweep.axes) keys.push_back(axis.key);
  const std::vector<std::string> titles = sweep_figure_titles(report);
  add("#", keys, titles);
  for (const Runs& runs : groups) {
    std::vector<std::string> figures;
    for (SweepFigure& figure : figures_of(report, runs)) figures.push_back(std::move(figure.text));
    add(std::to_string(lines.size()), report.values_of(*runs.front()), figures);
  }
  return table_text(lines, lines.front().size() - titles.size());
}

// "10s..25s, 40s": each stretch of consecutive moments at which some run was harmed.
std::string windows_text(const SweepReport& report, const Runs& runs, std::size_t axis,
                         const Harm& harm) {
  const std::vector<std::string>& moments = report.sweep.axes[axis].values;
  std::vector<bool> harmed(moments.size() + 1);
  for (const SweepRow* row : runs) {
    if (harm.is_in(*row)) harmed[report.sweep.indices_of(row->cell)[axis]] = true;
  }
  std::vector<std::string> windows;
  for (std::size_t at = 0; at < moments.size(); ++at) {
    if (!harmed[at]) continue;
    if (at == 0 || !harmed[at - 1]) {
      windows.push_back(moments[at]);
    } else if (!harmed[at + 1]) {
      windows.back() += ".." + moments[at];
    }
  }
  return printable(fmt::to_string(fmt::join(windows, ", ")));
}

std::string unsafe_windows(const SweepReport& report, const Runs& runs, std::size_t moment) {
  std::vector<std::string> settings;
  const std::vector<std::string> values = report.values_of(*runs.front());
  for (std::size_t axis = 0; axis < values.size(); ++axis) {
    if (axis != moment)
      settings.push_back(printable(report.sweep.axes[axis].key + "=" + values[axis]));
  }
  std::string text;
  for (const Harm& harm : harms) {
    const std::string windows = windows_text(report, runs, moment, harm);
    if (!windows.empty()) text += fmt::format("    {} at {}\n", harm.name, windows);
  }
  return (settings.empty() ? "" : fmt::format("  With {}:\n", fmt::join(settings, ", "))) +
         (text.empty() ? "    none of the moments tried\n" : text);
}

std::string moments_text(const SweepReport& report, std::size_t axis) {
  const explore::Axis& moments = report.sweep.axes[axis];
  const std::vector<Runs> groups = runs_by_values(report, axis);
  std::string text = fmt::format("\nOver {} of {}:\n{}\nUnsafe windows:\n",
                                 counted(std::ssize(moments.values), "moment"),
                                 printable(moments.key), sweep_table(report, groups, axis));
  for (const Runs& runs : groups) text += unsafe_windows(report, runs, axis);
  return text;
}

std::string cell_name(const SweepReport& report, const Runs& runs) {
  const auto indices = report.sweep.indices_of(worst_run(runs).cell);
  std::string name;
  for (std::size_t axis = 0; axis < indices.size(); ++axis)
    name += fmt::format("{}{}={}", axis == 0 ? "" : " ", report.sweep.axes[axis].key,
                        report.sweep.axes[axis].values[indices[axis]]);
  return name.empty() ? "the only cell" : printable(name);
}

std::string troubles_text(const SweepReport& report, const std::vector<Runs>& cells,
                          CellNames names) {
  constexpr auto troubles = std::to_array<Harm>({
      {"There is a violation",
       [](const SweepRow& row) { return row.verdict == Verdict::violation; }},
      {"A run did not settle", [](const SweepRow& row) { return !row.settled; }},
      {"A roll is stuck", [](const SweepRow& row) { return row.roll_stuck; }},
      {"An expectation failed",
       [](const SweepRow& row) { return !row.ok && row.verdict != Verdict::violation; }},
  });
  std::string text;
  for (const Harm& trouble : troubles) {
    std::vector<std::string> numbers;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      if (worst_of(cells[cell], trouble.is_in))
        numbers.push_back(names == CellNames::numbers ? fmt::format("#{}", cell + 1)
                                                      : cell_name(report, cells[cell]));
    }
    if (!numbers.empty()) text += fmt::format("{} in {}.\n", trouble.name, enumerated(numbers, 10));
  }
  for (const std::string& caveat : report.caveats)
    text += fmt::format("Caveat: {}\n", printable(caveat));
  return text.empty() ? text : "\n" + text;
}

}  // namespace

std::vector<std::string> sweep_figure_titles(const SweepReport& report) {
  std::vector<std::string> titles{"With loss", "Lost",          "Duplicated",  "Failed",
                                  "Unsent",    "Write stall",   "Unwritable",  "Unreadable",
                                  "Offline",   "Under min ISR", "ISR shrinks", "p99"};
  if (report.has_crossings())
    titles.insert(titles.begin() + 2,
                  {"Left behind", "Read again", "Skipped", "Missing", "Mirror lag"});
  return titles;
}

std::string sweep_text(const SweepReport& report) {
  const std::vector<Runs> cells = runs_by_values(report, std::nullopt);
  std::string text = fmt::format(
      "{} of {}. Each figure is the worst of its line's runs.\n\n{}\nTo replay a cell's worst "
      "run:\n",
      counted(std::ssize(report.rows), "run"), printable(report.sweep.source.file),
      sweep_table(report, cells, std::nullopt));
  const std::size_t width = std::to_string(cells.size()).size();
  for (std::size_t cell = 0; cell < cells.size(); ++cell)
    text += fmt::format("  {:<{}}  {}\n", cell + 1, width,
                        printable(report.command_for(worst_run(cells[cell]))));
  return text + sweep_notes(report, CellNames::numbers);
}

std::vector<SweepCell> sweep_cells(const SweepReport& report) {
  std::vector<SweepCell> cells;
  for (const Runs& runs : runs_by_values(report, std::nullopt))
    cells.push_back({&worst_run(runs), figures_of(report, runs)});
  return cells;
}

std::string sweep_notes(const SweepReport& report, CellNames names) {
  const std::vector<explore::Axis>& axes = report.sweep.axes;
  const auto moment = std::ranges::find_if(axes, &explore::Axis::is_moment);
  const std::string windows =
      moment == axes.end() ? ""
                           : moments_text(report, static_cast<std::size_t>(moment - axes.begin()));
  return windows + troubles_text(report, runs_by_values(report, std::nullopt), names);
}

}  // namespace highwater::report
