#include <fmt/format.h>

#include "cluster/simulation.hpp"
#include "report/command.hpp"
#include "report/json.hpp"
#include "report/narrator.hpp"
#include "report/phrases.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/html_file.hpp"
#include "tools/cli/metrics_file.hpp"
#include "tools/cli/run_listener.hpp"
#include "viewer/data.hpp"

namespace highwater::cli {
namespace {

cluster::Result simulate(const scenario::Scenario& scenario, const RunArguments& arguments) {
  std::optional<OutputFile> trace;
  if (arguments.trace) trace.emplace(*arguments.trace);
  std::optional<MetricsFile> metrics;
  if (arguments.metrics) metrics.emplace(arguments, scenario.duration);

  RunListener listener{"simulating", trace ? &*trace : nullptr};
  cluster::Simulation simulation{scenario};
  if (metrics) metrics->measure(simulation, listener);
  cluster::Result result = simulation.finish(&listener);
  if (trace) trace->commit();
  if (metrics) metrics->commit();
  return result;
}

void add_stories(cluster::Result& result) {
  RunListener listener{"following the findings"};
  cluster::explain(result, &listener);
}

void write_replay(HtmlFile& html, const cluster::Result& result,
                  const std::vector<std::string>& caveats) {
  RunListener listener{"recording the replay"};
  html.commit(viewer::run_data(result, caveats, &listener));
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
  check_distinct({{"--trace", &arguments.trace},
                  {"--metrics", &arguments.metrics},
                  {"--html", &arguments.html}});
  defer_interrupts();
  std::optional<HtmlFile> html;
  if (arguments.html) html.emplace(*arguments.html);
  try {
    cluster::Result result = simulate(*reading.scenario, arguments);
    add_stories(result);
    for (const cluster::IdleStep& idle : result.idle_steps)
      say("warning: " + report::tell_idle_step(result, idle));
    const report::TextOptions options{wants_colour(), arguments.verbose,
                                      report::caveats_of(result, reading.diagnostics)};
    if (html) write_replay(*html, result, options.caveats);
    print(arguments.json ? report::to_json(result, options.caveats)
                         : report::to_text(result, options));
    return result.ok ? Exit::fine : Exit::failed;
  } catch (const std::logic_error& bug) {
    scenario::Overrides overrides = arguments.overrides;
    overrides.seed = std::to_string(reading.scenario->seed);
    return report_bug(bug, arguments.scenario, overrides);
  }
}

}  // namespace highwater::cli
