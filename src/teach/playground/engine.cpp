#include "teach/playground/engine.hpp"

#include <fmt/format.h>

#include <utility>

#include "explore/fuzz/shrink.hpp"
#include "explore/fuzz/tree.hpp"
#include "explore/fuzz/users_scenario.hpp"
#include "present/report/json_values.hpp"
#include "present/report/phrases.hpp"
#include "present/report/summary.hpp"
#include "present/report/text.hpp"
#include "present/viewer/data.hpp"
#include "scenario/json/write.hpp"
#include "scenario/load/built_in.hpp"
#include "scenario/load/edit.hpp"
#include "teach/course/changes.hpp"
#include "teach/course/grade.hpp"

namespace highwater::playground {
namespace {

using report::Json;
using report::json_array;
using scenario::Reading;
using scenario::Scenario;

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

Json catalogue() {
  const auto built_in_json = [](const scenario::BuiltIn& each) {
    return Json{{"name", each.name}, {"folder", each.folder}, {"text", each.text}};
  };
  return {
      {"scenarios", json_array(scenario::built_ins(), built_in_json)},
      {"releases", json_array(all_releases(), [](const Release& each) { return name_of(each); })}};
}

Json steps_json(const Scenario& scenario) {
  Json steps = Json::array();
  for (std::size_t index = 0; index < scenario.timeline.size(); ++index) {
    const scenario::Step& step = scenario.timeline[index];
    if (!course::acts(step)) continue;
    steps.push_back({{"index", index},
                     {"at", step.at ? Json(step.at->count()) : Json{}},
                     {"step", Json::parse(scenario::write(step))}});
  }
  return steps;
}

Json challenge_json(const Scenario& challenge, const Scenario& attempt) {
  const course::Grade graded = course::grade(challenge, attempt);
  return {{"task", challenge.description},
          {"rules", course::tell_rules(*challenge.challenge)},
          {"mark", name_of(graded.mark)},
          {"reasons", graded.reasons}};
}

// `origin` is the scenario as it was opened.
std::optional<Scenario> challenge_in(const Json& request) {
  const std::optional<Scenario> origin = read_member(request, "origin").scenario;
  return origin ? course::challenge_behind(*origin) : std::nullopt;
}

Json play(const Json& request) {
  const Reading reading = read_member(request, "text");
  Json reply = with_diagnostics(reading);
  if (!reading.scenario) return reply;
  // Naming a bug takes too many runs for a click.
  cluster::Result result = cluster::Simulation{*reading.scenario}.finish();
  cluster::explain(result);
  reply["replay"] = viewer::run_data(result, report::caveats_of(result, reading.diagnostics));
  reply["steps"] = steps_json(*reading.scenario);
  if (const std::optional<Scenario> challenge = challenge_in(request))
    reply["challenge"] = challenge_json(*challenge, *reading.scenario);
  return reply;
}

// What a scenario expected says nothing of the changed one, unless it is a challenge's goal.
Json edit(const Json& request) {
  const Reading reading = read_member(request, "text");
  if (!reading.scenario) return with_diagnostics(reading);
  Scenario scenario = *reading.scenario;
  if (request.contains("remove")) {
    const auto index = request["remove"].get<std::size_t>();
    if (index < scenario.timeline.size()) erase_step(scenario, index);
  }
  if (request.contains("forgetFrom"))
    forget_steps_from(scenario, Duration{request["forgetFrom"].get<std::int64_t>()});
  if (!challenge_in(request)) scenario = without_checks(std::move(scenario));
  scenario.challenge.reset();
  const Reading changed =
      edited(scenario, {.set = request.value("set", std::vector<std::string>{})});
  Json reply = with_diagnostics(changed);
  if (changed.scenario) reply["text"] = scenario::write(*changed.scenario);
  return reply;
}

// One tree at a time, so that the page can show progress and stop.
Json fuzz(const Json& request) {
  const Reading reading = read_member(request, "text");
  if (!reading.scenario) return with_diagnostics(reading);
  if (!explore::has_something_to_lose(*reading.scenario))
    return with_diagnostics(
        {.diagnostics = {{.cause = "there is no topic, and so nothing to lose"}}});
  explore::Plan plan{.faults = explore::default_fault_kinds_for_a_scenario()};
  explore::start_from(plan, *reading.scenario);
  using explore::never_stop;
  const explore::TreeReport found =
      explore_tree(plan, request.at("tree").get<std::int64_t>(), explore::runs_per_tree,
                   explore::drills_for(plan), never_stop);
  Json reply{{"diagnostics", Json::array()}, {"runs", found.tally.runs}};
  if (!found.discoveries.empty()) {
    reply["text"] = scenario::write(
        shrink(found.discoveries.front(), plan.goal, explore::Settings::users, never_stop)
            .scenario);
  }
  return reply;
}

Json reply_to(const Json& request) {
  const auto& operation = request.at("do").get_ref<const std::string&>();
  if (operation == "catalogue") return catalogue();
  if (operation == "check") return with_diagnostics(read_member(request, "text"));
  if (operation == "play") return play(request);
  if (operation == "edit") return edit(request);
  if (operation == "fuzz") return fuzz(request);
  throw std::invalid_argument("unknown request " + in_quotes(operation));
}

}  // namespace

std::string answer(std::string_view request) {
  try {
    return report::dump(reply_to(Json::parse(request)));
  } catch (const std::bad_alloc&) {
    return report::dump({{"failure", "This scenario needs more memory than a browser gives."}});
  } catch (const std::exception& bug) {
    return report::dump({{"failure", fmt::format("This is a bug in Highwater: {}", bug.what())}});
  }
}

}  // namespace highwater::playground
