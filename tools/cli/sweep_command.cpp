#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/words.hpp"
#include "present/report/command.hpp"
#include "present/report/phrases.hpp"
#include "present/report/summary.hpp"
#include "present/report/sweep.hpp"
#include "present/viewer/data.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/flags.hpp"
#include "tools/cli/html_file.hpp"

namespace highwater::cli {
namespace {

explore::Sweep sweep_of(const SweepArguments& arguments) {
  Parsed<scenario::Source> source = scenario::scenario_source(arguments.scenario);
  if (!source.value) throw UserError(arguments.scenario + ": " + source.problem);
  refuse_recording(scenario::read(source.value->bytes, source.value->file, arguments.overrides));
  explore::Sweep sweep{std::move(*source.value), arguments.overrides};
  std::set<std::string> keys;
  for (const std::string& text : arguments.vary) {
    Parsed<explore::Axis> axis = explore::parse_axis(text);
    if (!axis.value) throw UserError(fmt::format("--vary {}: {}", text, axis.problem));
    if (!keys.insert(lower_case(axis.value->key)).second)
      throw UserError(fmt::format("--vary: {} is given twice", in_quotes(axis.value->key)));
    sweep.axes.push_back(std::move(*axis.value));
  }
  if (arguments.seeds)
    sweep.seeds = quantity_in("--seeds", Unit::count, *arguments.seeds, explore::most_sweep_runs);
  if (sweep.seeds > 1 && (keys.contains("seed") || keys.contains("/seed")))
    throw UserError("give either --seeds or --vary seed");
  if (sweep.cell_count() * sweep.seeds > explore::most_sweep_runs)
    throw UserError("the sweep exceeds the limit of 100,000 runs");
  return sweep;
}

// Reads every cell, up to the first that is invalid. Each warning is given once.
bool check_cells(report::SweepReport& report) {
  std::set<std::string> said;
  for (std::int64_t cell = 0; cell < report.sweep.cell_count(); ++cell) {
    if (is_interrupted()) throw Interrupted{};
    const scenario::Reading reading = report.sweep.read(cell);
    for (const scenario::Diagnostic& diagnostic : reading.diagnostics) {
      const std::string text = report::printable(to_text(diagnostic));
      if (said.insert(text).second) say(text);
    }
    if (!reading.scenario) {
      say("Nothing was run, because this is invalid: " +
          report::printable(
              report::run_command_text(report.source, report.sweep.overrides_of(cell))));
      return false;
    }
    for (std::string& caveat : report::caveats_in(reading.diagnostics)) {
      if (!contains(report.caveats, caveat)) report.caveats.push_back(std::move(caveat));
    }
  }
  return true;
}

std::vector<explore::SweepRow> sweep_with_progress(const explore::Sweep& sweep, int jobs) {
  ProgressLine progress;
  return explore::run_sweep(sweep, jobs, [&](std::int64_t finished) {
    if (is_interrupted()) throw Interrupted{};
    if (progress.is_due())
      progress.show(fmt::format("sweeping: {} of {}", report::number_text(finished),
                                report::counted(sweep.cell_count() * sweep.seeds, "run")));
  });
}

}  // namespace

Exit sweep_command(const SweepArguments& arguments) {
  report::SweepReport report{arguments.scenario, sweep_of(arguments)};
  const int jobs = jobs_in(arguments.jobs);
  defer_interrupts();
  if (!check_cells(report)) return Exit::bad_input;
  std::optional<OutputFile> csv;
  check_distinct({arguments.scenario}, {{"--csv", &arguments.csv}, {"--html", &arguments.html}});
  if (arguments.csv) csv.emplace(*arguments.csv).warn_of_failure();
  std::optional<HtmlFile> html;
  if (arguments.html) html.emplace(*arguments.html).warn_of_failure();
  try {
    report.rows = sweep_with_progress(report.sweep, jobs);
  } catch (const explore::SweepBug& bug) {
    return report_bug(bug, arguments.scenario, bug.overrides);
  }
  const auto write_csv = [&] {
    if (csv) csv->commit(report::sweep_csv(report));
  };
  const auto write_html = [&] {
    if (html) html->commit(viewer::sweep_data(report));
  };
  const auto print_table = [&] {
    print(arguments.json ? report::sweep_json(report) : report::sweep_text(report));
  };
  const bool all_ok = std::ranges::all_of(report.rows, &explore::SweepRow::ok);
  return deliver(all_ok ? Exit::fine : Exit::failed, {write_csv, write_html, print_table});
}

}  // namespace highwater::cli
