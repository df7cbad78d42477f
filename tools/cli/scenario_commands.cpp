// The commands that read scenarios without running them.
#include <fmt/format.h>

#include <algorithm>

#include "present/report/phrases.hpp"
#include "present/report/releases.hpp"
#include "run/layout.hpp"
#include "scenario/json/schema.hpp"
#include "scenario/json/write.hpp"
#include "scenario/load/built_in.hpp"
#include "tools/cli/commands.hpp"

namespace highwater::cli {

scenario::Reading load_aloud(const std::string& source, const scenario::Overrides& overrides) {
  return aloud(scenario::load(source, overrides));
}

scenario::Reading aloud(scenario::Reading reading) {
  for (const scenario::Diagnostic& diagnostic : reading.diagnostics) {
    say(report::printable(to_text(diagnostic)));
  }
  return reading;
}

void refuse_recording(const scenario::Reading& reading) {
  if (reading.scenario && reading.scenario->recording)
    throw UserError(
        "that is a recording, whose requests fit only the run that was served; `highwater run` "
        "replays it");
}

Exit validate_command(const ValidateArguments& arguments) {
  Exit exit = Exit::fine;
  for (const std::string& source : arguments.scenarios) {
    const scenario::Reading reading = load_aloud(source, arguments.overrides);
    if (!reading.scenario) {
      exit = Exit::bad_input;
    } else if (arguments.resolved) {
      const scenario::Scenario placed = cluster::with_placement(*reading.scenario);
      print(write_resolved(arguments.given_config ? placed : with_config_defaults(placed)));
    } else {
      print(report::printable(source) + ": ok\n");
    }
  }
  return exit;
}

Exit list_command() {
  std::size_t width = 0;
  for (const scenario::BuiltIn& each : scenario::built_ins())
    width = std::max(width, each.name.size());
  std::string text;
  std::string_view folder;
  for (const scenario::BuiltIn& each : scenario::built_ins()) {
    if (std::exchange(folder, each.folder) != each.folder) {
      text += fmt::format("{}{}:\n", text.empty() ? "" : "\n", folder);
    }
    text += fmt::format("  {:<{}}  {}\n", each.name, width,
                        report::wrapped(description_of(each), width + 4));
  }
  print(text);
  return Exit::fine;
}

Exit releases_command() {
  print(report::releases_text());
  return Exit::fine;
}

Exit schema_command() {
  print(scenario::json_schema());
  return Exit::fine;
}

}  // namespace highwater::cli
