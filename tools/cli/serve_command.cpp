#include "tools/cli/commands.hpp"

#ifdef HIGHWATER_WITHOUT_SERVE

highwater::cli::Exit highwater::cli::serve_command(const ServeArguments& /*arguments*/) {
  throw UserError("this build has no `serve`, which needs OpenSSL, zlib, snappy, lz4 and zstd");
}

#else

#include <fmt/format.h>

#include "present/report/json.hpp"
#include "present/report/narrator.hpp"
#include "present/report/phrases.hpp"
#include "present/report/summary.hpp"
#include "present/report/text.hpp"
#include "present/viewer/data.hpp"
#include "scenario/json/write.hpp"
#include "scenario/limits.hpp"
#include "serve/server.hpp"
#include "tools/cli/flags.hpp"
#include "tools/cli/html_file.hpp"
#include "tools/cli/run_listener.hpp"
#include "tools/cli/signals.hpp"
#include "wire/apis.hpp"

namespace highwater::cli {
namespace {

// Its clients and their machine are late enough by themselves, so it is as quick as loopback.
constexpr std::string_view served_by_default = R"({"cluster": {
  "config": {"default.replication.factor": 3, "min.insync.replicas": 2}, "punctual": true,
  "network": {"latency": "20us", "jitter": "5us", "bandwidth": "10GB/s"},
  "disk": {"bandwidth": "2GB/s"}}})";

wire::Users users_in(const std::vector<std::string>& arguments) {
  wire::Users users;
  for (const std::string& each : arguments) {
    const std::size_t colon = each.find(':');
    if (colon == 0 || colon == std::string::npos || colon + 1 == each.size())
      throw UserError("--user takes NAME:PASSWORD");
    users[each.substr(0, colon)] = each.substr(colon + 1);
  }
  return users;
}

serve::ServerOptions server_options(const ServeArguments& arguments) {
  serve::ServerOptions options{.print = print, .is_interrupted = is_interrupted};
  options.address = arguments.listen.value_or(options.address);
  if (arguments.port)
    options.first_port = arguments.port == "0"
                             ? 0
                             : static_cast<std::int32_t>(
                                   quantity_in("--port", Unit::count, *arguments.port, 65'535));
  if (arguments.speed)
    options.speed_percent = quantity_in("--speed", Unit::percent, *arguments.speed, 100'000);
  if (arguments.max_stored)
    options.serving.most_stored =
        quantity_in("--max-stored", Unit::size, *arguments.max_stored, Bytes{1} << 38U);
  options.serving.users = users_in(arguments.users);
  options.serving.log = [](const std::string& line) {
    say("highwater: " + report::printable(line));
  };
  return options;
}

void prepare_to_serve(scenario::Scenario& scenario, bool has_users) {
  if (scenario.names_clusters())
    throw UserError("`serve` plays one cluster, and this scenario has `clusters`");

  if (!scenario.kafka.reaches(wire::oldest_served_release))
    throw UserError("`serve` needs Kafka 0.11.0 or later");
  if (scenario.cluster.sasl && !has_users)
    throw UserError(R"(the cluster has "sasl", so real clients need a --user)");
  if (has_users && !scenario.cluster.sasl) scenario.cluster.sasl = scenario::Sasl::plain;
}

// The verdict is that of the recording, so `run` gives the same.
cluster::Result verdict_on(const scenario::Scenario& recording) {
  RunListener listener{"settling"};
  cluster::Result result = cluster::Simulation{recording}.finish(&listener);
  if (result.has_departed) throw std::logic_error{"the recording does not play as it was served"};
  cluster::explain(result, &listener);
  listener.clear_progress();
  for (const cluster::IdleStep& idle : result.idle_steps)
    say("warning: " + report::tell_idle_step(result, idle));
  const auto late = std::ranges::count_if(
      recording.timeline, [&](const scenario::Step& step) { return step.at > recording.duration; });
  if (late > 0)
    say(fmt::format("warning: it ended before the time of {}", report::counted(late, "step")));
  return result;
}

void save_recording(OutputFile& file, const scenario::Scenario& recording) {
  const std::string text = scenario::write(recording);
  file.commit(text);
  if (std::ssize(text) > scenario::limits::file_bytes.most)
    say("warning: `run` cannot read the recording, which " +
        scenario::limits::file_bytes.exceeded());
}

serve::Served serve_or_refuse(scenario::Scenario scenario, serve::ServerOptions options) {
  try {
    return serve::serve(std::move(scenario), std::move(options));
  } catch (const serve::CannotServe& problem) {
    throw UserError(problem.what());
  }
}

}  // namespace

Exit serve_command(const ServeArguments& arguments) {
  if (arguments.scenario == "-")
    throw UserError("standard input is for commands; give the scenario as a file");
  scenario::Reading reading =
      arguments.scenario ? load_aloud(*arguments.scenario, arguments.overrides)
                         : aloud(scenario::read(served_by_default, "served", arguments.overrides));
  if (!reading.scenario) return Exit::bad_input;
  refuse_recording(reading);
  serve::ServerOptions options = server_options(arguments);
  prepare_to_serve(*reading.scenario, !arguments.users.empty());
  check_distinct({arguments.scenario.value_or("-")}, {{"--result", &arguments.result},
                                                      {"--html", &arguments.html},
                                                      {"--record", &arguments.record}});
  defer_interrupts();
  std::optional<OutputFile> json;
  std::optional<OutputFile> record;
  std::optional<HtmlFile> html;
  if (arguments.result) json.emplace(*arguments.result).check();
  if (arguments.record) record.emplace(*arguments.record).check();
  if (arguments.html) html.emplace(*arguments.html).warn_of_failure();

  const serve::Served served = serve_or_refuse(std::move(*reading.scenario), std::move(options));
  forget_interrupt();
  const Exit saved = deliver(Exit::fine, {[&] {
                               if (record) save_recording(*record, served.recording);
                             }});
  const cluster::Result result = verdict_on(served.recording);
  const report::TextOptions text{wants_colour(), arguments.verbose,
                                 report::caveats_of(result, reading.diagnostics)};
  const Exit judged = result.ok ? Exit::fine : Exit::failed;
  return deliver(served.has_refused_command ? Exit::bad_input : std::max(judged, saved),
                 {[&] {
                    if (json) json->commit(report::to_json(result, text.caveats));
                  },
                  [&] { print(report::outcome_text(result, text)); },
                  [&] {
                    if (html) html->commit(viewer::run_data(result, text.caveats, nullptr));
                  }});
}

}  // namespace highwater::cli

#endif
