// The requests that change a scenario.
#include <fmt/format.h>

#include <algorithm>

#include "kafka/config/keys.hpp"
#include "present/report/phrases.hpp"
#include "scenario/json/write.hpp"
#include "scenario/load/edit.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"
#include "teach/course/answer.hpp"
#include "teach/playground/requests.hpp"
#include "teach/shell/shell.hpp"

namespace highwater::playground {
namespace {

std::string text_after_change(Scenario scenario, const Json& request) {
  if (has_outlived_description(scenario, request)) scenario.description.clear();
  return scenario::write(scenario);
}

void tell_defaults(const Config& before, const Config& after, std::vector<std::string>& notes) {
  for (const char* key : {keys::acks, keys::enable_idempotence,
                          keys::unclean_leader_election_enable, keys::replica_lag_time_max_ms}) {
    const auto was = scenario::value_in(before, key);
    const auto is = scenario::value_in(after, key);
    if (was == is) continue;
    const std::string note =
        is ? fmt::format("{} is now {} by default.", key, *is) : fmt::format("It has no {}.", key);
    if (!contains(notes, note)) notes.push_back(note);
  }
}

void tell_of_controllers(const Scenario& after, std::vector<std::string>& notes) {
  const bool are_brokers = after.cluster.uses_zookeeper();
  notes.emplace_back(are_brokers ? "It uses ZooKeeper, and one of the brokers is the controller."
                                 : "It uses KRaft, whose controllers are no brokers.");
  for (const scenario::Step& step : after.timeline) {
    if (scenario::write(step).find("controller") == std::string::npos || !step.at) continue;
    notes.push_back(fmt::format("So the {} at {} {} hits a broker.", name_of(step.action),
                                report::exact_text(*step.at), are_brokers ? "now" : "no longer"));
  }
}

// What came to one cluster with another release.
std::vector<std::string> release_notes(Scenario before, Scenario after) {
  std::vector<std::string> notes;
  if (before.kafka == after.kafka) return notes;
  if (before.cluster.mode != after.cluster.mode &&
      before.cluster.combined() == after.cluster.combined())
    tell_of_controllers(after, notes);
  if (rules_of(before).eligible_leader_replicas != rules_of(after).eligible_leader_replicas)
    notes.push_back(fmt::format("It has {}eligible leader replicas.",
                                rules_of(after).eligible_leader_replicas ? "" : "no "));
  before = with_config_defaults(std::move(before));
  after = with_config_defaults(std::move(after));
  tell_defaults(before.cluster.config, after.cluster.config, notes);
  for (std::size_t index = 0; index < std::min(before.producers.size(), after.producers.size());
       ++index)
    tell_defaults(before.producers[index].config, after.producers[index].config, notes);
  for (std::size_t index = 0; index < std::min(before.consumers.size(), after.consumers.size());
       ++index)
    tell_defaults(before.consumers[index].config, after.consumers[index].config, notes);
  return notes;
}

// What holds for every cluster is said once, and the rest with its cluster's name.
std::vector<std::string> side_effects(const Scenario& before, const Scenario& after) {
  if (!after.names_clusters()) return release_notes(before, after);
  if (before.sites() != after.sites() || !before.names_clusters()) return {};
  std::vector<std::vector<std::string>> by_site;
  for (const SiteId site : after.sites())
    by_site.push_back(
        release_notes(site_alone(before, site).scenario, site_alone(after, site).scenario));
  std::vector<std::string> notes;
  for (const SiteId site : after.sites()) {
    for (const std::string& note : by_site[raw(site)]) {
      const bool is_common =
          std::ranges::all_of(by_site, [&](const auto& each) { return contains(each, note); });
      std::string told = is_common ? note : fmt::format("{}: {}", after.at(site).name, note);
      if (!contains(notes, told)) notes.push_back(std::move(told));
    }
  }
  return notes;
}

// As `back` does in a shell that has lasted.
void forget_added(Scenario& scenario, const Scenario& given, Duration from) {
  std::erase_if(scenario.timeline, [&](const scenario::Step& step) {
    return step.at >= from && !contains(given.timeline, step);
  });
  const auto forget_clients = [&](auto& clients, const auto& originals) {
    std::erase_if(clients, [&](const scenario::Client& each) {
      return each.from >= from &&
             std::ranges::count(originals, each.name, &scenario::Client::name) == 0;
    });
  };
  forget_clients(scenario.producers, given.producers);
  forget_clients(scenario.consumers, given.consumers);
}

shell::Desk desk_in(const Json& json) {
  return {json.value("files", std::map<std::string, std::string>{}), json.value("producer", ""),
          json.value("openFile", ""), json.value("endOfFile", "")};
}

Json desk_json(const shell::Desk& desk) {
  return {{"files", desk.files},
          {"producer", desk.producer},
          {"openFile", desk.open_file},
          {"endOfFile", desk.end_of_file}};
}

}  // namespace

// What a scenario expected says nothing of the changed one, unless it is a challenge's goal.
Json edit(const Json& request) {
  const Reading reading = read_member(request, "text");
  if (!reading.scenario) return with_diagnostics(reading);
  Scenario scenario = course::as_attempt(*reading.scenario, course::student_of(*reading.scenario));
  if (request.contains("remove")) {
    const auto index = request["remove"].get<std::size_t>();
    if (index < scenario.timeline.size()) erase_step(scenario, index);
  }
  if (request.contains("forgetFrom"))
    forget_steps_from(scenario, Duration{request["forgetFrom"].get<std::int64_t>()});
  if (!challenge_in(request)) scenario = without_checks(std::move(scenario));
  const Reading changed =
      edited(scenario, {.set = request.value("set", std::vector<std::string>{})});
  Json reply = with_diagnostics(changed);
  if (!changed.scenario) return reply;
  reply["text"] = text_after_change(*changed.scenario, request);
  reply["notes"] = side_effects(scenario, *changed.scenario);
  return reply;
}

Json personalise(const Json& request) {
  const std::optional<Scenario> challenge = challenge_in(request);
  if (!challenge) return refusal("this is no challenge");
  const std::string student{trimmed(request.at("student").get_ref<const std::string&>())};
  Json reply = with_diagnostics({});
  reply["text"] =
      scenario::write(course::as_attempt(course::set_for(student, *challenge), student));
  return reply;
}

// The text is left as it is wherever it tells its challenge by itself.
Json hand_in(const Json& request) {
  const std::optional<Scenario> attempt = read_member(request, "text").scenario;
  const std::optional<Scenario> challenge = challenge_in(request);
  if (!attempt || !challenge || course::challenge_behind(*attempt) == challenge)
    return {{"text", request.at("text")}};
  return {{"text", scenario::write(course::as_answer(*attempt, *challenge))}};
}

// The page keeps the scenario, the time and the desk, so each line has a shell of its own.
Json type_in_shell(const Json& request) try {
  const Reading reading = read_member(request, "text");
  if (!reading.scenario) return with_diagnostics(reading);
  const std::optional<Scenario> challenge = challenge_in(request);
  const auto refuse = [](const std::string& /*path*/, const auto& /*content*/) {
    throw shell::Refusal("here, use Download");
  };
  shell::Shell shell{
      challenge ? course::as_answer(*reading.scenario, *challenge) : *reading.scenario,
      {.save = refuse, .report = refuse}};
  const Scenario before = shell.session().scenario();
  const Instant then =
      time_zero + std::min(Duration{request.at("now").get<std::int64_t>()}, before.duration - 1us);
  shell.resume(std::chrono::floor<std::chrono::milliseconds>(then), desk_in(request.at("desk")));
  const Instant began = shell.session().now();
  Json reply = with_diagnostics({});
  reply["output"] = shell.execute(request.at("line").get_ref<const std::string&>());
  Scenario after = shell.session().scenario();
  if (shell.session().now() < began) {
    const Scenario given = challenge ? course::set_for(course::student_of(after), *challenge)
                                     : read_member(request, "origin").scenario.value_or(Scenario{});
    forget_added(after, given, shell.session().now().time_since_epoch());
  }
  if (after != before) reply["text"] = text_after_change(std::move(after), request);
  reply["now"] = shell.session().now().time_since_epoch().count();
  reply["desk"] = desk_json(shell.desk());
  return reply;
} catch (const shell::Refusal& refused) {
  return refusal(refused.what());
}

}  // namespace highwater::playground
