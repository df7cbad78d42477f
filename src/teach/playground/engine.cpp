#include "teach/playground/engine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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
#include "teach/course/changes.hpp"
#include "teach/course/grade.hpp"
#include "teach/playground/requests.hpp"

namespace highwater::playground {
namespace {

// A challenge's rules are found by its name, so nothing that is typed can become part of them.
std::string text_to_work_on(const scenario::BuiltIn& built_in) {
  if (built_in.folder != "challenges") return std::string{built_in.text};
  return scenario::write(
      course::as_attempt(scenario::read(built_in.text, built_in.name).scenario.value(), ""));
}

Json catalogue() {
  const auto line_name = [](Release release) {
    release.patch.reset();
    return name_of(release);
  };
  const auto built_in_json = [](const scenario::BuiltIn& each) {
    return Json{{"name", each.name}, {"folder", each.folder}, {"text", text_to_work_on(each)}};
  };
  return {{"scenarios", json_array(scenario::built_ins(), built_in_json)},
          {"releases", json_array(all_releases(), line_name)}};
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
  const std::string student = course::student_of(attempt);
  return {{"task", course::set_for(student, challenge).description},
          {"student", student},
          {"needsName", !challenge.challenge->vary.empty()},
          {"rules", course::tell_rules(*challenge.challenge)},
          {"mark", name_of(graded.mark)},
          {"reasons", graded.reasons}};
}

Json play(const Json& request) {
  Reading reading = read_member(request, "text");
  Json reply = with_diagnostics(reading);
  if (!reading.scenario) return reply;
  if (has_outlived_description(*reading.scenario, request)) reading.scenario->description.clear();
  // Naming a bug takes too many runs for a click.
  cluster::Result result = cluster::Simulation{*reading.scenario}.finish();
  cluster::explain(result);
  reply["replay"] = viewer::run_data(result, report::caveats_of(result, reading.diagnostics));
  reply["steps"] = steps_json(*reading.scenario);
  if (const std::optional<Scenario> challenge = challenge_in(request))
    reply["challenge"] = challenge_json(*challenge, *reading.scenario);
  return reply;
}

// As `fuzz` gives them.
std::vector<std::string> search_caveats(const Reading& reading, const explore::Plan& plan,
                                        const explore::Tally& tally) {
  std::vector<std::string> caveats = report::caveats_in(reading.diagnostics);
  caveats.push_back(fmt::format("these kinds of fault were left out: {}",
                                fmt::join(explore::names_left_out(plan.faults), ", ")));
  caveats.emplace_back("one partition of each class was played by itself, at a light load");
  if (tally.unworkable > 0)
    caveats.emplace_back("in some runs the cluster would not settle even without faults");
  if (tally.cut_short > 0)
    caveats.emplace_back("some runs had not settled when Highwater stopped waiting");
  return caveats;
}

// One tree at a time, so that the page can show progress and stop.
Json fuzz(const Json& request) {
  const Reading reading = read_member(request, "text");
  if (!reading.scenario) return with_diagnostics(reading);
  if (!explore::has_something_to_lose(*reading.scenario))
    return refusal("there is no topic, and so nothing to lose");
  explore::Plan plan{.faults = explore::default_fault_kinds_for_a_scenario()};
  explore::start_from(plan, *reading.scenario);
  using explore::never_stop;
  const explore::TreeReport found =
      explore_tree(plan, request.at("tree").get<std::int64_t>(), explore::runs_per_tree,
                   explore::drills_for(plan), never_stop);
  Json reply{{"diagnostics", Json::array()},
             {"runs", found.tally.runs},
             {"caveats", search_caveats(reading, plan, found.tally)}};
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
  if (operation == "personalise") return personalise(request);
  if (operation == "handIn") return hand_in(request);
  if (operation == "shell") return type_in_shell(request);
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
