#include "tools/cli/manual.hpp"

#include <fmt/format.h>

namespace highwater::cli {
namespace {

constexpr std::string_view manual_opening = R"(.TH HIGHWATER 1 "" "Highwater {}" "User Commands"
.SH NAME
highwater \- a deterministic simulator of an Apache Kafka cluster
.SH SYNOPSIS
.B highwater
.I COMMAND
.RI [ ARGUMENT ...]
.SH DESCRIPTION
{}
A scenario is a JSON file with a cluster, its clients and a timeline of faults.
The same scenario and seed always give the same result.
.PP
Results go to standard output, and warnings and progress to standard error.
An output file is written whole or not at all.
.SH COMMANDS
)";

constexpr std::string_view manual_closing = R"(.SH EXIT STATUS
.TP
.B 0
Every expectation held, and there was no unexpected violation.
.TP
.B 1
An expectation failed, there was an unexpected violation, or the fuzzer found something.
.TP
.B 2
Bad input or usage, output that cannot be written, or too little memory.
.TP
.B 3
A bug in Highwater.
.TP
.B 130
Interrupted.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off.
.SH FILES
Under the prefix that Highwater is installed in:
.TP
.I share/doc/highwater
The full manual, from README.md.
.TP
.I share/highwater/scenario.schema.json
The JSON Schema of a scenario.
.TP
.I share/highwater/scenarios
The built-in scenarios, to copy and edit.
.SH EXAMPLES
.EX
highwater run zombie\-leader \-\-html replay.html
highwater sweep zombie\-leader \-\-vary acks=1,all
highwater fuzz reference \-\-set min.insync.replicas=1
.EE
)";

std::string roff(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '-' || letter == '\\') escaped += '\\';
    if (letter != '`') escaped += letter;
  }
  return escaped;
}

// "scenario", "[scenario]" or "files...".
std::string operand_form(const CLI::Option& operand) {
  const std::string form = fmt::format("\\fI{}\\fR{}", operand.get_name(),
                                       operand.get_items_expected_max() > 1 ? "..." : "");
  return operand.get_required() ? form : '[' + form + ']';
}

std::string flag_form(const CLI::Option& flag) {
  std::string form;
  for (const std::string& letter : flag.get_snames())
    form += fmt::format(R"(\fB\-{}\fR, )", letter);
  form += fmt::format("\\fB{}\\fR", roff(flag.get_name()));
  if (flag.get_items_expected_max() > 0)
    form += fmt::format(" \\fI{}\\fR", roff(flag.get_type_name()));
  return form;
}

std::string command_section(const CLI::App& command) {
  std::string heading = ".SS " + command.get_name();
  std::string entries;
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    const bool is_flag = option->nonpositional();
    if (!is_flag) heading += ' ' + operand_form(*option);
    entries += fmt::format(".TP\n{}\n{}.\n", is_flag ? flag_form(*option) : operand_form(*option),
                           roff(option->get_description()));
  }
  return fmt::format("{}\n{}.\n{}", heading, roff(command.get_description()), entries);
}

}  // namespace

std::string manual_page(const CLI::App& app) {
  std::string page = fmt::format(manual_opening, HIGHWATER_VERSION, app.get_description());
  for (const CLI::App* command : public_commands(app)) page += command_section(*command);
  return page += manual_closing;
}

}  // namespace highwater::cli
