#include "teach/course/answer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scenario/json/json.hpp"
#include "scenario/json/write.hpp"
#include "scenario/load/built_in.hpp"
#include "scenario/load/read.hpp"
#include "teach/course/variant.hpp"

namespace highwater::course {
namespace {

using scenario::Scenario;

std::optional<Scenario> built_in_named(const std::string& name) {
  const scenario::BuiltIn* row = row_named(scenario::built_ins(), name);
  return row != nullptr ? scenario::read(row->text, row->name).scenario : std::nullopt;
}

bool has_rules(const Scenario& scenario) {
  return scenario.challenge && scenario.challenge->student.empty() &&
         scenario.challenge->set_as.empty();
}

}  // namespace

// A step without a time of its own could be put off by one that an answer puts before it.
std::optional<std::string> why_no_challenge(const Scenario& scenario) {
  if (!scenario.challenge) return R"(it has no "challenge")";
  if (!has_rules(scenario)) return "it is a student's answer";
  const auto untimed =
      std::ranges::find_if(scenario.timeline, [](const auto& step) { return !step.at; });
  if (untimed != scenario.timeline.end())
    return fmt::format(R"(/timeline/{} has no "at")", untimed - scenario.timeline.begin());
  const auto is_goal = [](const scenario::Step& step) {
    return std::holds_alternative<scenario::Expectation>(step.action);
  };
  if (scenario.expect == scenario::Outcome{} && std::ranges::none_of(scenario.timeline, is_goal))
    return "it expects nothing, so every answer would pass";
  return std::nullopt;
}

std::optional<Scenario> challenge_behind(const Scenario& opened) {
  std::optional<Scenario> candidate = opened;
  if (!has_rules(opened)) {
    const std::string carried = opened.challenge ? opened.challenge->set_as : "";
    candidate = carried.empty() ? built_in_named(opened.name)
                                : scenario::read(carried, opened.name).scenario;
  }
  return candidate && !why_no_challenge(*candidate) ? candidate : std::nullopt;
}

std::string student_of(const Scenario& answer) {
  return answer.challenge ? std::string{trimmed(answer.challenge->student)} : "";
}

Scenario set_for(std::string_view student, const Scenario& challenge) {
  return student.empty() ? challenge : variant_of(challenge, student, challenge.challenge->vary);
}

Scenario as_attempt(Scenario scenario, const std::string& student) {
  scenario.challenge =
      student.empty() ? std::nullopt : std::optional{scenario::Challenge{.student = student}};
  return scenario;
}

Scenario as_answer(Scenario attempt, const Scenario& challenge) {
  const std::string student = student_of(attempt);
  if (built_in_named(attempt.name) == challenge) return as_attempt(std::move(attempt), student);
  attempt.challenge = {.student = student,
                       .set_as = to_line(scenario::parse_json(write(challenge)).json.value())};
  return attempt;
}

}  // namespace highwater::course
