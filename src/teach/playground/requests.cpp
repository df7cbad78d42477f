#include "teach/playground/requests.hpp"

#include "scenario/load/edit.hpp"
#include "teach/course/answer.hpp"

namespace highwater::playground {

Reading read_member(const Json& request, const char* name) {
  return scenario::read(request.at(name).get_ref<const std::string&>(), "scenario.json");
}

Json with_diagnostics(const Reading& reading) {
  const auto diagnostic_json = [](const scenario::Diagnostic& each) {
    return Json{{"error", each.severity == scenario::Severity::error},
                {"line", each.line},
                {"field", each.field},
                {"cause", each.cause}};
  };
  return {{"diagnostics", json_array(reading.diagnostics, diagnostic_json)}};
}

std::optional<Scenario> challenge_in(const Json& request) {
  const std::optional<Scenario> origin = read_member(request, "origin").scenario;
  return origin ? course::challenge_behind(*origin) : std::nullopt;
}

Json refusal(std::string cause) {
  return with_diagnostics({.diagnostics = {{.cause = std::move(cause)}}});
}

// A challenge's is its task, which every attempt keeps.
bool has_outlived_description(const Scenario& scenario, const Json& request) {
  const std::optional<Scenario> origin = read_member(request, "origin").scenario;
  return origin && origin->description == scenario.description &&
         !course::challenge_behind(*origin) && without_checks(*origin) != without_checks(scenario);
}

}  // namespace highwater::playground
