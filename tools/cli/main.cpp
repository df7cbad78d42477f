#include <CLI/CLI.hpp>
#include <algorithm>
#include <iterator>
#include <sstream>

#include "base/words.hpp"
#include "present/report/phrases.hpp"
#include "tools/cli/grammar.hpp"
#include "tools/cli/signals.hpp"

namespace highwater::cli {
namespace {

// CLI11 names a word that it did not expect, but not the one that was meant.
std::string misspelling(const CLI::App& app) {
  const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  const std::vector<std::string> unknown = app.remaining(true);
  if (unknown.empty()) return "";
  const std::string typed = unknown.front().substr(0, unknown.front().find('='));
  if (&command != &app && !typed.starts_with('-')) return "unexpected argument " + in_quotes(typed);
  std::vector<std::string> words = command_names(command);
  std::ranges::move(flag_names(command), std::back_inserter(words));
  const std::vector<std::string_view> vocabulary(words.begin(), words.end());
  const std::string_view kind = typed.starts_with('-') ? "option " : "command ";
  return "unknown " + std::string{kind} + in_quotes(typed) + suggestion(typed, vocabulary);
}

Exit dispatch(int argc, const char* const* argv) {
  CLI::App app;
  Command command = [&app] {
    say(app.help());
    return Exit::bad_input;
  };
  declare_grammar(app, command);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return Exit::fine;
  } catch (const CLI::ParseError& error) {
    const std::string misspelt = misspelling(app);
    throw UserError((misspelt.empty() ? error.what() : misspelt) + std::string{" (see --help)"});
  }
  return command();
}

Exit guarded(int argc, const char* const* argv) {
  try {
    return dispatch(argc, argv);
  } catch (const UserError& error) {
    say("highwater: " + report::printable(error.what()));
    return Exit::bad_input;
  } catch (const Interrupted&) {
    say("highwater: interrupted");
    return Exit::interrupted;
  } catch (const std::bad_alloc&) {
    say("highwater: out of memory; try fewer records, partitions or brokers, or shorter retention");
    return Exit::bad_input;
  } catch (const std::exception& bug) {
    say(std::string{"highwater: this is a bug in Highwater: "} + bug.what());
    return Exit::bug;
  }
}

}  // namespace
}  // namespace highwater::cli

int main(int argc, char** argv) {
  highwater::cli::handle_signals();
  return static_cast<int>(highwater::cli::guarded(argc, argv));
}
