#include <fmt/format.h>

#include "present/report/phrases.hpp"
#include "present/report/summary.hpp"
#include "present/viewer/data.hpp"
#include "scenario/validate/validate.hpp"
#include "teach/course/answer.hpp"
#include "teach/course/variant.hpp"
#include "teach/shell/shell.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/html_file.hpp"
#include "tools/cli/line_reader.hpp"
#include "tools/cli/run_listener.hpp"

namespace highwater::cli {
namespace {

// Nobody reads the answers any more.
struct ReaderGone : std::exception {};

std::optional<scenario::Scenario> first_scenario(const ShellArguments& arguments) {
  if (arguments.scenario == "-")
    throw UserError("standard input is for the shell's commands; give the scenario as a file");
  std::optional<scenario::Scenario> opened =
      (arguments.scenario ? load_aloud(*arguments.scenario, arguments.overrides)
                          : aloud(scenario::read("{}", "session", arguments.overrides)))
          .scenario;
  if (!opened) return opened;
  // Flags change the attempt, and not what it is judged by.
  const std::optional<scenario::Scenario> as_given =
      arguments.scenario ? scenario::load(*arguments.scenario).scenario : std::nullopt;
  const std::optional<scenario::Scenario> challenge =
      course::challenge_behind(as_given.value_or(*opened));
  if (!challenge && arguments.student) throw UserError("--student needs a challenge");
  if (!challenge) return opened;
  std::string student = course::student_of(*opened);
  if (arguments.student && course::plain_name(*arguments.student) != course::plain_name(student)) {
    if (opened != challenge)
      throw UserError(
          "--student starts a challenge anew, so it takes no other answer and no flag that changes "
          "one");
    student = *arguments.student;
    opened = course::set_for(student, *challenge);
  }
  return course::as_answer(course::as_attempt(std::move(*opened), student), *challenge);
}

std::string text_of_file(const std::string& path) {
  if (path == "-") throw UserError("standard input is for the shell's commands");
  const Parsed<scenario::Source> source = scenario::file_source(path);
  if (!source.value) throw UserError(path + ": " + source.problem);
  return source.value->bytes;
}

shell::Host host_with(RunListener& listener, const ShellArguments& arguments) {
  const auto report = [&](const std::string& path, const cluster::Result& result) {
    const std::optional<std::string> page = path;
    if (arguments.scenario) check_distinct({*arguments.scenario}, {{"the report", &page}});
    HtmlFile{path}.commit(viewer::run_data(
        result, report::caveats_of(result, validate(*result.scenario)), &listener));
  };
  return {&listener, [](const std::string& path, std::string_view text) { save(path, text); },
          report, text_of_file};
}

// Returns why the command was not done, if it was not.
std::optional<std::string> attempt(shell::Shell& shell, RunListener& listener,
                                   const std::string& line) {
  std::string text;
  try {
    text = shell.execute(line);
  } catch (const shell::Refusal& refusal) {
    return refusal.what();
  } catch (const UserError& error) {
    return error.what();
  }
  listener.clear_progress();
  if (!print(text)) throw ReaderGone{};
  return std::nullopt;
}

// A script stops at the first line that cannot be done. A person just tries again.
void converse(shell::Shell& shell, RunListener& listener, LineReader& reader) {
  while (!shell.has_ended()) {
    const bool is_typing = shell.desk().takes_lines();
    auto line = reader.read(
        is_typing ? ">" : fmt::format("{}> ", report::clock_text(shell.session().now())));
    if (!line && is_typing && reader.is_interactive()) line = "^D";
    if (!line) break;
    try {
      const std::optional<std::string> problem = attempt(shell, listener, *line);
      if (problem && !reader.is_interactive())
        throw UserError(fmt::format("line {}: {}", reader.line_number(), *problem));
      if (problem) say("error: " + report::printable(*problem));
    } catch (const ReaderGone&) {
      return;
    } catch (const Interrupted&) {
      if (!reader.is_interactive()) throw;
      forget_interrupt();
      listener.clear_progress();
      say("Interrupted. Nothing has changed.");
    }
  }
}

}  // namespace

Exit shell_command(const ShellArguments& arguments) {
  std::optional<scenario::Scenario> scenario = first_scenario(arguments);
  if (!scenario) return Exit::bad_input;
  LineReader reader{shell::Shell::vocabulary()};
  defer_interrupts();
  RunListener listener{"simulating"};
  shell::Shell shell{std::move(*scenario), host_with(listener, arguments)};
  if (reader.is_interactive()) print(shell.greeting());
  converse(shell, listener, reader);
  return shell.was_disappointed() ? Exit::failed : Exit::fine;
}

}  // namespace highwater::cli
