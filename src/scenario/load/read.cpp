#include "scenario/load/read.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "scenario/validate/passes.hpp"

namespace highwater::scenario {
namespace {

std::string stem_of(std::string_view file) {
  file.remove_prefix(file.find_last_of("/\\") + 1);
  const std::size_t dot = file.rfind('.');
  return to_utf8(dot == 0 ? file : file.substr(0, dot));
}

}  // namespace

Reading read(std::string_view bytes, std::string_view file, const Overrides& overrides) {
  Json root;
  Problems problems(file, root);
  if (!Place(problems).within(limits::file_bytes, std::ssize(bytes))) {
    return {.diagnostics = problems.take()};
  }
  ParsedJson parsed = parse_json(bytes);
  for (JsonProblem& problem : parsed.problems) {
    problems.add_at(Severity::error, {problem.line}, std::move(problem.pointer),
                    std::move(problem.cause));
  }
  if (!parsed.json) return {.diagnostics = problems.take()};
  root = std::move(*parsed.json);

  apply_overrides(overrides, root, problems);
  Document document = read_document(root, problems);
  if (!document.name) document.name = stem_of(file);
  take_common_words(document, problems);
  check_values(document, problems);
  qualify_topics(document, problems);
  Gaps gaps;
  Scenario scenario = expand(std::move(document), gaps, problems);
  qualify_references(scenario, problems);
  check_references(scenario, gaps, problems);

  Reading reading{.diagnostics = problems.take()};
  if (!has_errors(reading.diagnostics)) reading.scenario = std::move(scenario);
  return reading;
}

}  // namespace highwater::scenario
