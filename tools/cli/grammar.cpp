#include "tools/cli/grammar.hpp"

#include "tools/cli/commands.hpp"
#include "tools/cli/completion.hpp"
#include "tools/cli/manual.hpp"

namespace highwater::cli {
namespace {

constexpr const char* scenario_help =
    "A file, - for standard input, or the name of a built-in scenario";

constexpr const char* find_help =
    "Only `violation`, one kind of finding such as `duplicate`, the bug of one fix, or KIND,FIX";
constexpr const char* mode_help = "kraft or zookeeper, for a release that has both";
constexpr const char* jobs_help = "Threads; by default, one for each core";
constexpr const char* out_help = "The folder for findings; by default, findings";

template <class Store>
CLI::Option* add_text_option(CLI::App& app, const std::string& name, Store& store,
                             const std::string& help) {
  return app.add_option_function<std::string>(
      name, [&store](const std::string& text) { store = text; }, help);
}

template <class Arguments>
void choose_when_named(CLI::App& app, Command& command, Exit (*perform)(const Arguments&),
                       const std::shared_ptr<Arguments>& arguments) {
  app.callback([=, &command] { command = [=] { return perform(*arguments); }; });
}

CLI::Option* add_list(CLI::App& app, const char* name, std::vector<std::string>& list,
                      const char* type, const char* help) {
  return app.add_option(name, list, help)->type_name(type)->allow_extra_args(false)->take_all();
}

void add_fix_switches(CLI::App& app, scenario::Overrides& overrides) {
  add_list(app, "--without", overrides.without, "FIX", "Switches a fix off, such as KIP-966")
      ->delimiter(',');
  add_list(app, "--with", overrides.with, "FIX",
           "Switches a later or a proposed fix on; `proposed` is all of those")
      ->delimiter(',');
}

void add_overrides(CLI::App& app, scenario::Overrides& overrides) {
  add_text_option(app, "--seed", overrides.seed, "Replaces the scenario's seed")->type_name("N");
  add_text_option(app, "--kafka", overrides.kafka, "The Kafka release to simulate")
      ->type_name("VERSION");
  add_text_option(app, "--mode", overrides.mode, mode_help)->type_name("MODE");
  add_fix_switches(app, overrides);
  add_list(app, "--set", overrides.set, "KEY=VALUE",
           "Sets a Kafka config key, or a JSON pointer such as /timeline/0/at");
}

void add_run(CLI::App& app, Command& command) {
  const auto arguments = std::make_shared<RunArguments>();
  CLI::App& run = *app.add_subcommand(
      "run", "Plays a scenario, and tells what happened and whether any record was lost");
  run.add_option("scenario", arguments->scenario, scenario_help)->required();
  add_overrides(run, arguments->overrides);
  run.add_flag("--json", arguments->json, "Prints the result as JSON");
  run.add_flag("-v,--verbose", arguments->verbose, "Prints every event, partition and story");
  add_text_option(run, "--trace", arguments->trace,
                  "Writes every observation to a file, as JSON Lines")
      ->type_name("FILE");
  CLI::Option* metrics =
      add_text_option(
          run, "--metrics", arguments->metrics,
          "Writes Kafka's metrics over time: CSV to a .csv file, and otherwise OpenMetrics")
          ->type_name("FILE");
  add_text_option(run, "--metrics-interval", arguments->metrics_interval,
                  "Between samples; by default 1s, or more for a long run")
      ->type_name("DURATION")
      ->needs(metrics);
  add_text_option(run, "--metrics-start", arguments->metrics_start,
                  "The Unix time of time 0 in OpenMetrics; by default 0")
      ->type_name("SECONDS")
      ->needs(metrics);
  add_text_option(run, "--html", arguments->html,
                  "Writes a visual replay, as one page that opens offline")
      ->type_name("FILE");
  choose_when_named(run, command, run_command, arguments);
}

void add_sweep(CLI::App& app, Command& command) {
  const auto arguments = std::make_shared<SweepArguments>();
  CLI::App& sweep = *app.add_subcommand(
      "sweep", "Plays a scenario across settings, releases, fault times and seeds, and compares");
  sweep.add_option("scenario", arguments->scenario, scenario_help)->required();
  add_list(sweep, "--vary", arguments->vary, "KEY=A,B",
           "Or KEY=FROM..TO/STEP. A key as for --set, or kafka, mode, without or with");
  add_text_option(sweep, "--seeds", arguments->seeds, "Runs of each combination; by default 1")
      ->type_name("N");
  add_text_option(sweep, "--jobs", arguments->jobs, jobs_help)->type_name("N");
  add_overrides(sweep, arguments->overrides);
  add_text_option(sweep, "--csv", arguments->csv, "Also writes a row for each run to a file")
      ->type_name("FILE");
  add_text_option(sweep, "--html", arguments->html,
                  "Also writes the table as one page that opens offline")
      ->type_name("FILE");
  sweep.add_flag("--json", arguments->json, "Prints the runs as JSON");
  choose_when_named(sweep, command, sweep_command, arguments);
}

void add_shell(CLI::App& app, Command& command) {
  const auto arguments = std::make_shared<ShellArguments>();
  CLI::App& shell = *app.add_subcommand(
      "shell",
      "Plays a cluster command by command, from the terminal or a script on standard input");
  add_text_option(shell, "scenario", arguments->scenario,
                  "A file or a built-in scenario; by default, three empty brokers");
  add_text_option(shell, "--student", arguments->student,
                  "Opens this student's variant of a challenge")
      ->type_name("NAME");
  add_overrides(shell, arguments->overrides);
  choose_when_named(shell, command, shell_command, arguments);
}

void add_serve(CLI::App& app, Command& command) {
  const auto arguments = std::make_shared<ServeArguments>();
  CLI::App& serve = *app.add_subcommand(
      "serve", "Runs a cluster for real clients, fails it on demand, and says what they lost");
  add_text_option(serve, "scenario", arguments->scenario,
                  "A file or a built-in scenario; by default, three brokers with min ISR 2");
  add_text_option(serve, "--port", arguments->port,
                  "The first broker's, by default 9092; 0 picks free ones")
      ->type_name("N");
  add_text_option(serve, "--listen", arguments->listen, "By default 127.0.0.1")
      ->type_name("ADDRESS");
  add_text_option(serve, "--speed", arguments->speed,
                  "Simulated seconds to a real one; by default 1")
      ->type_name("X");
  add_list(serve, "--user", arguments->users, "NAME:PASSWORD", "Requires SASL PLAIN or SCRAM");
  add_text_option(serve, "--max-stored", arguments->max_stored,
                  "Of records, in temporary files; by default 4GiB")
      ->type_name("SIZE");
  add_text_option(serve, "--result", arguments->result, "Writes the result as JSON")
      ->type_name("FILE");
  add_text_option(serve, "--html", arguments->html, "Writes a visual replay")->type_name("FILE");
  add_text_option(serve, "--record", arguments->record,
                  "Writes a scenario that `run` replays, with no key or value")
      ->type_name("FILE");
  serve.add_flag("-v,--verbose", arguments->verbose, "Prints every story");
  add_overrides(serve, arguments->overrides);
  choose_when_named(serve, command, serve_command, arguments);
}

void add_grade(CLI::App& app, Command& command) {
  const auto arguments = std::make_shared<GradeArguments>();
  CLI::App& grade = *app.add_subcommand(
      "grade", "Replays the answers to a challenge, and prints their marks as CSV");
  grade.add_option("challenge", arguments->challenge, scenario_help)->required();
  grade.add_option("answers", arguments->answers, "Scenario files, or folders of them")
      ->required()
      ->take_all();
  add_text_option(grade, "--csv", arguments->csv, "Writes them to a file instead")
      ->type_name("FILE");
  add_text_option(grade, "--gradescope", arguments->gradescope,
                  "Also writes an autograder's results.json")
      ->type_name("FILE");
  grade.add_flag("--vary", arguments->vary, "Takes only answers to a student's own variant");
  add_text_option(grade, "--student", arguments->student,
                  "Takes only answers to this student's variant")
      ->type_name("NAME");
  choose_when_named(grade, command, grade_command, arguments);
}

void add_cluster_sources(CLI::App& app, ClusterArguments& arguments, const std::string& also) {
  importer::Options& options = arguments.options;
  app.add_option(
         "files", arguments.files,
         "Output of Kafka's tools, properties, manifests, Terraform, logs, or folders of these" +
             also + "; - for standard input")
      ->take_all();
  CLI::Option* live = add_text_option(app, "--bootstrap-server", arguments.bootstrap_server,
                                      "Reads a live cluster, and changes nothing in it")
                          ->type_name("HOST:PORT");
  add_text_option(app, "--command-config", arguments.command_config,
                  "Its TLS and SASL settings, as for Java's client or for kcat")
      ->type_name("FILE")
      ->needs(live);
  add_text_option(app, "--timeout", arguments.timeout, "For each of its answers; by default 10s")
      ->type_name("DURATION")
      ->needs(live);
  add_text_option(app, "--kafka", options.kafka, "The cluster's release")->type_name("VERSION");
  add_text_option(app, "--mode", options.mode, mode_help)->type_name("MODE");
  add_list(app, "--racks", options.racks, "A,B|ID=A",
           "Racks to deal to the brokers in order of id, or pairs such as 1=a and controller-1=a")
      ->delimiter(',');
  add_text_option(app, "--library", options.library,
                  "What the clients are built on, where their keys do not show it")
      ->type_name("NAME[:VERSION]");
  add_list(app, "--set", options.set, "KEY=VALUE",
           "Fills in a placeholder, or else sets a Kafka config key or a JSON pointer");
  add_text_option(app, "--outage", options.outage, "Adds a power cut of that rack, as /timeline/0")
      ->type_name("RACK");
  app.add_flag("--roll", options.roll, "Adds a rolling restart of the brokers");
}

void add_import(CLI::App& app, Command& command) {
  const auto arguments = std::make_shared<ImportArguments>();
  CLI::App& importing = *app.add_subcommand(
      "import", "Prints a scenario of your own cluster, from its files or from the cluster itself");
  add_cluster_sources(importing, *arguments, "");
  add_text_option(importing, "--out", arguments->out, "Writes it to a file instead")
      ->type_name("FILE");
  choose_when_named(importing, command, import_command, arguments);
}

void add_check(CLI::App& app, Command& command) {
  const auto arguments = std::make_shared<CheckArguments>();
  CLI::App& check = *app.add_subcommand(
      "check",
      "Tells which topics of your cluster can lose records or go down, and what to change");
  add_cluster_sources(check, *arguments, ", or one scenario");
  for (const char* fault : {"--outage", "--roll"})
    check.get_option(fault)->description(
        "As for import. It changes nothing, since check has hazards of its own");
  add_fix_switches(check, arguments->overrides);
  add_list(check, "--accept", arguments->accept, "HAZARD[:GLOB]",
           "Waives that hazard, for every topic or for some");
  add_list(check, "--available", arguments->available, "HAZARD",
           "Fails too if that hazard makes anything unavailable")
      ->delimiter(',');
  add_text_option(check, "--max-lag", arguments->max_lag,
                  "Fails if the loss of a cluster leaves older records behind; by default 10s")
      ->type_name("DURATION");
  add_text_option(check, "--jobs", arguments->jobs, jobs_help)->type_name("N");
  check.add_flag("--json", arguments->json, "Prints the answer as JSON");
  check.add_flag("-v,--verbose", arguments->verbose,
                 "Prints every command, and all that import says");
  add_text_option(check, "--html", arguments->html,
                  "Writes a report with replays, as one page that opens offline")
      ->type_name("FILE");
  add_text_option(check, "--junit", arguments->junit, "Writes a test report for CI")
      ->type_name("FILE");
  add_text_option(check, "--out", arguments->out,
                  "Writes a scenario for each bad outcome, and the advice as a script")
      ->type_name("DIR");
  add_text_option(check, "--advised", arguments->advised,
                  "Writes the cluster with the advice applied, as a scenario")
      ->type_name("FILE");
  choose_when_named(check, command, check_command, arguments);
}

void add_validate(CLI::App& app, Command& command) {
  const auto arguments = std::make_shared<ValidateArguments>();
  CLI::App& validate = *app.add_subcommand("validate", "Checks scenarios without running them");
  validate.add_option("scenarios", arguments->scenarios, scenario_help)->required()->take_all();
  add_overrides(validate, arguments->overrides);
  CLI::Option* resolved = validate.add_flag("--resolved", arguments->resolved,
                                            "Prints each with every default filled in");
  validate.add_flag("--given-config", arguments->given_config, "But leaves each config as written")
      ->needs(resolved);
  choose_when_named(validate, command, validate_command, arguments);
}

void add_fuzz(CLI::App& app, Command& command) {
  const auto arguments = std::make_shared<FuzzArguments>();
  CLI::App& fuzz = *app.add_subcommand(
      "fuzz", "Searches for faults that lose records, in a scenario or in random clusters");
  add_text_option(fuzz, "scenario", arguments->scenario, scenario_help);
  add_text_option(fuzz, "--runs", arguments->runs, "Stops after that many runs")->type_name("N");
  add_text_option(fuzz, "--time", arguments->time,
                  "Stops after that long; 20s if there is no --runs")
      ->type_name("DURATION");
  add_text_option(fuzz, "--jobs", arguments->jobs, jobs_help)->type_name("N");
  add_overrides(fuzz, arguments->overrides);
  fuzz.get_option("--seed")->description("The campaign's seed; by default 1");
  add_list(fuzz, "--faults", arguments->faults, "A,B",
           "Only these timeline actions; `unclean` forces unclean elections")
      ->delimiter(',');
  add_text_option(fuzz, "--find", arguments->find, find_help)->type_name("KIND");
  add_text_option(fuzz, "--clusters", arguments->clusters,
                  "Without a scenario: 2 draws two clusters with a mirror; by default 1")
      ->type_name("N");
  fuzz.add_flag("--any-faults", arguments->any_faults,
                "Also reports losses beyond the fault budget");
  fuzz.add_flag("--keep-going", arguments->keep_going, "Goes on once it has found a weakness");
  add_text_option(fuzz, "--shard", arguments->shard,
                  "Plays only this share of the campaign, for `merge`")
      ->type_name("K/N");
  add_text_option(fuzz, "--out", arguments->out, out_help)->type_name("DIR");
  fuzz.add_flag("--json", arguments->json, "Prints the summary as JSON");
  choose_when_named(fuzz, command, fuzz_command, arguments);
}

void add_shrink(CLI::App& app, Command& command) {
  const auto arguments = std::make_shared<ShrinkArguments>();
  CLI::App& shrink = *app.add_subcommand(
      "shrink", "Prints a smaller scenario that still shows this one's finding");
  shrink.add_option("scenario", arguments->scenario, scenario_help)->required();
  add_overrides(shrink, arguments->overrides);
  add_text_option(shrink, "--find", arguments->find, find_help)->type_name("KIND");
  add_text_option(shrink, "--out", arguments->out, "Writes it to a file instead")
      ->type_name("FILE");
  choose_when_named(shrink, command, shrink_command, arguments);
}

void add_merge(CLI::App& app, Command& command) {
  const auto arguments = std::make_shared<MergeArguments>();
  CLI::App& merge = *app.add_subcommand("merge", "Joins the shards of a fuzzing campaign");
  merge.add_option("folders", arguments->folders, "Where the shards were written")->required();
  add_text_option(merge, "--out", arguments->out, out_help)->type_name("DIR");
  merge.add_flag("--json", arguments->json, "Prints the summary as JSON");
  choose_when_named(merge, command, merge_command, arguments);
}

// For packages, and so left out of the help.
void add_self_description(CLI::App& app, Command& command) {
  app.add_subcommand("manual", "Prints the manual page")->group("")->callback([&] {
    command = [&app] {
      print(manual_page(app));
      return Exit::fine;
    };
  });
  const auto words = std::make_shared<std::vector<std::string>>();
  CLI::App& complete = *app.add_subcommand("complete", "Prints what the last word may become");
  complete.add_option("words", *words)->take_all();
  complete.group("")->callback([&app, &command, words] {
    command = [&app, words] {
      const Completions completions = completions_of(app, *words);
      for (const std::string& word : completions.words) print(word + '\n');
      return completions.also_files ? Exit::fine : Exit::failed;
    };
  });
}

}  // namespace

void declare_grammar(CLI::App& app, Command& command) {
  app.name("highwater");
  app.description(
      "Highwater simulates a Kafka cluster under faults, and tells what becomes of its records.");
  app.set_version_flag("--version", "highwater " HIGHWATER_VERSION);
  app.require_subcommand(0, 1);
  // As with most tools, so that a flag added to an alias or a script's command line wins.
  app.option_defaults()->take_last();
  add_check(app, command);
  add_run(app, command);
  add_import(app, command);
  add_sweep(app, command);
  add_fuzz(app, command);
  add_shrink(app, command);
  add_merge(app, command);
  add_serve(app, command);
  add_shell(app, command);
  add_grade(app, command);
  add_validate(app, command);
  app.add_subcommand("list", "Lists the built-in scenarios")->callback([&] {
    command = list_command;
  });
  app.add_subcommand("releases", "Lists the Kafka releases and the fixes that can be switched")
      ->callback([&] { command = releases_command; });
  app.add_subcommand("schema", "Prints the JSON Schema of a scenario")->callback([&] {
    command = schema_command;
  });
  add_self_description(app, command);
  // Last, or every command would inherit it.
  app.footer("Try: highwater run leader-crash");
}

std::vector<const CLI::App*> public_commands(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* each) { return !each->get_group().empty(); });
}

std::vector<std::string> command_names(const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::App* command : public_commands(app)) names.push_back(command->get_name());
  return names;
}

std::vector<std::string> flag_names(const CLI::App& command) {
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options()) {
    if (option->nonpositional()) names.push_back(option->get_name());
  }
  return names;
}

}  // namespace highwater::cli
