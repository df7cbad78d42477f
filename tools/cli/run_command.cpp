#include <fmt/format.h>

#include "present/report/command.hpp"
#include "present/report/json.hpp"
#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"
#include "present/report/summary.hpp"
#include "present/report/text.hpp"
#include "present/viewer/data.hpp"
#include "run/bug_finder.hpp"
#include "run/simulation.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/html_file.hpp"
#include "tools/cli/metrics_file.hpp"
#include "tools/cli/run_listener.hpp"

namespace highwater::cli {
namespace {

// Opened before the run, so that one that cannot be written is known at once.
struct RunFiles {
  RunFiles(const RunArguments& arguments, Duration duration) {
    if (arguments.metrics) metrics.emplace(arguments, duration).warn_of_failure();
    if (arguments.trace) trace.emplace(*arguments.trace).warn_of_failure();
    if (arguments.html) html.emplace(*arguments.html).warn_of_failure();
  }

  std::optional<OutputFile> trace;
  std::optional<MetricsFile> metrics;
  std::optional<HtmlFile> html;
};

cluster::Result simulate(const scenario::Scenario& scenario, RunFiles& files) {
  RunListener listener{"simulating", files.trace ? &*files.trace : nullptr};
  cluster::Simulation simulation{scenario};
  if (files.metrics) files.metrics->measure(simulation, listener);
  return simulation.finish(&listener);
}

void add_stories(cluster::Result& result) {
  RunListener listener{"following the findings"};
  cluster::explain(result, &listener);
}

void add_known_bugs(cluster::Result& result) {
  RunListener listener{"trying fixes on the violations"};
  cluster::name_bugs(result, &listener);
}

void write_replay(HtmlFile& html, const cluster::Result& result,
                  const std::vector<std::string>& caveats) {
  RunListener listener{"recording the replay"};
  html.commit(viewer::run_data(result, caveats, &listener));
}

Exit publish(const cluster::Result& result, const report::TextOptions& options, bool json,
             RunFiles& files) {
  const auto commit = [](auto& file) {
    return [&file] {
      if (file) file->commit();
    };
  };
  const auto print_result = [&] {
    if (json) {
      report::write_json([](std::string_view piece) { print(piece); }, result, options.caveats);
    } else {
      print(report::to_text(result, options));
    }
  };
  const auto write_html = [&] {
    if (files.html) write_replay(*files.html, result, options.caveats);
  };
  return deliver(result.ok ? Exit::fine : Exit::failed,
                 {commit(files.trace), commit(files.metrics), print_result, write_html});
}

}  // namespace

Exit report_bug(const std::logic_error& bug, const std::string& source,
                const scenario::Overrides& overrides) {
  say(fmt::format("highwater: this is a bug in Highwater, not a finding about Kafka: {}",
                  bug.what()));
  say("To reproduce it: " + report::printable(report::run_command_text(source, overrides)));
  return Exit::bug;
}

Exit run_command(const RunArguments& arguments) {
  const scenario::Reading reading = load_aloud(arguments.scenario, arguments.overrides);
  if (!reading.scenario) return Exit::bad_input;
  check_distinct({arguments.scenario}, {{"--trace", &arguments.trace},
                                        {"--metrics", &arguments.metrics},
                                        {"--html", &arguments.html}});
  defer_interrupts();
  RunFiles files{arguments, reading.scenario->duration};
  try {
    cluster::Result result = simulate(*reading.scenario, files);
    add_stories(result);
    add_known_bugs(result);
    for (const cluster::IdleStep& idle : result.idle_steps)
      say("warning: " + report::tell_idle_step(result, idle));
    const report::TextOptions options{wants_colour(), arguments.verbose,
                                      report::caveats_of(result, reading.diagnostics)};
    return publish(result, options, arguments.json, files);
  } catch (const std::logic_error& bug) {
    scenario::Overrides overrides = arguments.overrides;
    overrides.seed = std::to_string(reading.scenario->seed);
    return report_bug(bug, arguments.scenario, overrides);
  }
}

}  // namespace highwater::cli
