#include "tools/cli/completion.hpp"

#include <algorithm>

#include "explore/check/hazard.hpp"
#include "explore/fuzz/campaign.hpp"
#include "kafka/config/catalogue.hpp"
#include "scenario/load/built_in.hpp"
#include "scenario/verdict.hpp"

namespace highwater::cli {
namespace {

template <class Table>
std::vector<std::string> words_of(const Table& table, std::string_view suffix = "") {
  std::vector<std::string> words;
  for (const std::string_view name : names_in(table)) words.emplace_back(name).append(suffix);
  return words;
}

Completions values_of(const CLI::Option& flag) {
  const std::string type = flag.get_type_name();
  if (type == "FIX") return {words_of(all_fixes())};
  if (type.starts_with("HAZARD")) return {words_of(check::all_hazards)};
  if (flag.check_lname("library")) return {words_of(library_names)};
  if (type == "MODE") return {words_of(mode_names)};
  if (type.starts_with("KEY=")) return {words_of(modelled_keys(), "=")};
  if (flag.check_lname("faults")) return {words_of(explore::fault_kind_names)};
  Completions values{.also_files = type == "FILE" || type == "DIR"};
  if (type == "KIND") {
    values.words = words_of(finding_kind_names);
    values.words.emplace_back("violation");
    for (const FixInfo& fix : all_fixes().first(raw(Fix::proposed)))
      values.words.emplace_back(fix.name);
  } else if (type == "VERSION") {
    for (const Release& last : all_releases()) values.words.push_back(name_of(last.line()));
  }
  return values;
}

Completions operands_of(const CLI::App& command) {
  Completions operands;
  for (const CLI::Option* option : command.get_options()) {
    if (option->nonpositional()) continue;
    operands.also_files = true;
    if (option->get_name().starts_with("scenario") || option->get_name() == "challenge")
      operands.words = words_of(scenario::built_ins());
  }
  return operands;
}

Completions candidates(const CLI::App& app, std::span<const std::string> typed) {
  const bool wants_flag = typed.back().starts_with('-');
  if (typed.size() == 1) return {wants_flag ? flag_names(app) : command_names(app)};
  for (const CLI::App* command : public_commands(app)) {
    if (command->get_name() != typed.front()) continue;
    const CLI::Option* before = command->get_option_no_throw(typed[typed.size() - 2]);
    if (before != nullptr && before->nonpositional() && before->get_items_expected_max() > 0)
      return values_of(*before);
    return wants_flag ? Completions{flag_names(*command)} : operands_of(*command);
  }
  return {};
}

}  // namespace

Completions completions_of(const CLI::App& app, std::span<const std::string> typed) {
  if (typed.empty()) return {};
  Completions completions = candidates(app, typed);
  std::vector<std::string>& words = completions.words;
  std::erase_if(words, [&](const std::string& word) { return !word.starts_with(typed.back()); });
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return completions;
}

}  // namespace highwater::cli
