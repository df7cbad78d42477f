#include <fmt/format.h>

#include "cluster/simulation.hpp"
#include "report/json.hpp"
#include "report/narrator.hpp"
#include "report/phrases.hpp"
#include "report/text.hpp"
#include "report/trace.hpp"
#include "tools/cli/commands.hpp"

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

std::string command_to_reproduce(const RunArguments& arguments, std::uint64_t seed) {
  const scenario::Overrides& overrides = arguments.overrides;
  std::string command =
      fmt::format("highwater run {} --seed {}", report::shell_word(arguments.scenario), seed);
  if (overrides.kafka) command += " --kafka " + report::shell_word(*overrides.kafka);
  if (overrides.mode) command += " --mode " + report::shell_word(*overrides.mode);
  for (const std::string& fix : overrides.without)
    command += " --without " + report::shell_word(fix);
  for (const std::string& fix : overrides.with) command += " --with " + report::shell_word(fix);
  for (const std::string& setting : overrides.set)
    command += " --set " + report::shell_word(setting);
  return command;
}

cluster::Result simulate(const scenario::Scenario& scenario,
                         const std::optional<std::string>& trace_path) {
  std::optional<OutputFile> trace;
  if (trace_path) trace.emplace(*trace_path);
  RunListener listener{"simulating", trace ? &*trace : nullptr};
  cluster::Result result = cluster::Simulation{scenario}.finish(&listener);
  if (trace) trace->commit();
  return result;
}

void add_stories(cluster::Result& result) {
  RunListener listener{"following the findings", nullptr};
  cluster::explain(result, &listener);
}

}  // namespace

Exit run_command(const RunArguments& arguments) {
  const scenario::Reading reading = load_aloud(arguments.scenario, arguments.overrides);
  if (!reading.scenario) return Exit::bad_input;
  catch_signals();
  try {
    cluster::Result result = simulate(*reading.scenario, arguments.trace);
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
    say(fmt::format("highwater: this is a bug in Highwater, not a finding about Kafka: {}",
                    bug.what()));
    say("To reproduce it: " +
        report::printable(command_to_reproduce(arguments, reading.scenario->seed)));
    return Exit::bug;
  }
}

}  // namespace highwater::cli
