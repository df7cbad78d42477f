#include <fmt/format.h>

#include "cluster/simulation.hpp"
#include "report/command.hpp"
#include "report/json.hpp"
#include "report/narrator.hpp"
#include "report/phrases.hpp"
#include "report/text.hpp"
#include "report/trace.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/metrics_file.hpp"

namespace highwater::cli {
namespace {

// Shows progress, heeds Ctrl-C, and writes the trace if there is to be one.
class RunListener final : public cluster::Listener {
 public:
  RunListener(std::string_view task, OutputFile* trace) : task_(task), trace_(trace) {}

  [[nodiscard]] bool wants_detail() const override { return trace_ != nullptr; }

  void hear(const Observation& observation, const cluster::Cluster& cluster) override {
    if (trace_ != nullptr) trace_->write(report::trace_line(observation, cluster.layout()));
  }

  void tick(const cluster::Cluster& cluster) override {
    if (is_interrupted()) throw Interrupted{};
    if (!progress_.is_due()) return;
    const Duration duration = cluster.nodes.blueprint().scenario.duration;
    const Duration played = cluster.now().time_since_epoch();
    progress_.show(played >= duration
                       ? fmt::format("{}: settling, at {}", task_, report::rough_text(played))
                       : fmt::format("{}: {}% of {}", task_, played * 100 / duration,
                                     report::exact_text(duration)));
  }

 private:
  std::string_view task_;
  OutputFile* trace_;
  ProgressLine progress_;
};

cluster::Result simulate(const scenario::Scenario& scenario, const RunArguments& arguments) {
  if (arguments.trace && arguments.trace == arguments.metrics)
    throw UserError("--trace and --metrics name the same file");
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
  RunListener listener{"following the findings", nullptr};
  cluster::explain(result, &listener);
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
  catch_signals();
  try {
    cluster::Result result = simulate(*reading.scenario, arguments);
    add_stories(result);
    for (const cluster::IdleStep& idle : result.idle_steps)
      say("warning: " + report::tell_idle_step(result, idle));
    report::TextOptions options{wants_colour(), arguments.verbose, caveats_in(reading)};
    if (!result.workable)
      options.caveats.emplace_back(
          "with these settings the cluster does not settle even without faults");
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
