#include "teach/shell/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "present/report/phrases.hpp"
#include "scenario/limits.hpp"
#include "scenario/load/edit.hpp"
#include "scenario/releases.hpp"
#include "scenario/validate/validate.hpp"
#include "teach/shell/words.hpp"

namespace highwater::shell {
namespace {

using scenario::Json;
using scenario::Scenario;

// The file that a diagnostic speaks of is not one that the user has seen.
std::string cause_of(const scenario::Diagnostic& diagnostic) {
  const std::vector<std::string> path = scenario::pointer_tokens(diagnostic.field);
  const auto field = std::find_if(path.rbegin(), path.rend(), [](const std::string& token) {
    return !scenario::array_index(token);
  });
  if (field == path.rend() || *field == "timeline") return diagnostic.cause;
  return fmt::format("{}: {}", *field, diagnostic.cause);
}

// Returns those that `before` did not already give.
std::vector<std::string> warnings_or_refuse(const std::vector<scenario::Diagnostic>& diagnostics,
                                            const Scenario& before) {
  const std::vector<scenario::Diagnostic> known = validate(before);
  std::vector<std::string> warnings;
  for (const scenario::Diagnostic& each : diagnostics) {
    if (each.severity == scenario::Severity::error) throw Refusal(cause_of(each));
    if (std::ranges::count(known, each.cause, &scenario::Diagnostic::cause) == 0)
      warnings.push_back(cause_of(each));
  }
  return warnings;
}

scenario::Overrides appending(std::string_view list, const Json& item) {
  return {.set = {fmt::format("/{}/-={}", list, to_line(item))}};
}

Json time_json(Instant at) {
  return Json::string(report::exact_text(at.time_since_epoch()));
}

// A scenario's quorum is dynamic from time 0 if its steps change the voters, unless one of them
// makes it so. What has been played on a dynamic quorum must stay on one.
bool keep_quorums(const Scenario& before, Scenario& after, std::vector<std::string>& warnings) {
  bool is_changed = false;
  for (const SiteId site : before.sites()) {
    const FeatureLevel was = first_features(before, site)[Feature::kraft];
    const FeatureLevel is = first_features(after, site)[Feature::kraft];
    if (is > was)
      warnings.emplace_back(
          "only a dynamic quorum can change its voters, so the session is played again with "
          "kraft.version=1 from the start");
    if (is < was) after.at(site).features.kraft = was;
    is_changed |= is != was;
  }
  return is_changed;
}

class Watcher final : public cluster::TickListener {
 public:
  using Condition = std::function<bool(const Observation&, const cluster::Cluster&)>;

  Watcher(const Condition& holds, cluster::Listener* ticked)
      : TickListener(ticked), holds_(&holds) {}

  void hear(const Observation& observation, const cluster::Cluster& cluster) override {
    held_ = held_ || (*holds_)(observation, cluster);
  }
  [[nodiscard]] bool wants_pause() const override { return held_; }

 private:
  const Condition* holds_;
  bool held_ = false;
};

}  // namespace

Scenario with_step(const Scenario& before, const Json& step, std::vector<std::string>& warnings) {
  scenario::Reading reading = edited(before, appending("timeline", step));
  warnings = warnings_or_refuse(reading.diagnostics, before);
  return std::move(*reading.scenario);
}

Session::Session(Scenario scenario, Length length, cluster::Listener* listener)
    : length_(length),
      listener_(listener),
      revisions_{{time_zero, std::make_shared<const Scenario>(scenario)}},
      simulation_(std::move(scenario)) {}

void Session::restore(const Bookmark& bookmark) {
  revisions_ = bookmark.revisions;
  replay_until(bookmark.now);
}

std::vector<std::string> Session::add_step(Json step) {
  if (!step.is_object()) throw Refusal("a step is a JSON object");
  if (const Json* at = step.find("at"); at == nullptr || at->is_null()) {
    step.set("at", time_json(now()));
  } else if (const auto due = parse_quantity(Unit::time, at->text).value) {
    if (time_zero + Duration{*due} < now())
      throw Refusal("that moment has passed; `back` goes back");
    last_beyond(time_zero + Duration{std::min(*due, scenario::limits::microseconds.most)});
  }
  std::vector<std::string> warnings;
  Scenario longer = with_step(scenario(), step, warnings);
  const bool starts_otherwise = keep_quorums(scenario(), longer, warnings);
  revise(std::move(longer));
  if (starts_otherwise) {
    replay_until(now());
  } else {
    simulation_.add_step(scenario().timeline.back());
  }
  return warnings;
}

std::vector<std::string> Session::add_client(std::string_view list, Json client) {
  if (client.find("from") == nullptr) client.set("from", time_json(now()));
  scenario::Reading reading = edited(scenario(), appending(list, client));
  std::vector<std::string> warnings = warnings_or_refuse(reading.diagnostics, scenario());
  revise(std::move(*reading.scenario));
  replay_until(now());
  return warnings;
}

// An earlier revision may lack what is being set, and then stays as it is.
std::vector<std::string> Session::override_with(const scenario::Overrides& overrides) {
  const scenario::Reading latest = edited(scenario(), overrides);
  std::vector<std::string> warnings = warnings_or_refuse(latest.diagnostics, scenario());
  for (Bookmark::Revision& revision : revisions_) {
    if (std::optional<Scenario> changed = edited(*revision.scenario, overrides).scenario)
      revision.scenario = std::make_shared<const Scenario>(std::move(*changed));
  }
  replay_until(now());
  return warnings;
}

void Session::run_until(Instant until) {
  last_beyond(until);
  cluster::TickListener ticking{listener_};
  simulation_.run_until(until, &ticking);
}

bool Session::run_until(const Watcher::Condition& holds, Instant limit) {
  Watcher watcher{holds, listener_};
  if (length_ == Length::fixed) limit = std::min(limit, time_zero + scenario().duration);
  while (!watcher.wants_pause() && now() < limit) {
    last_beyond(now());
    simulation_.run_until(std::min(limit, time_zero + scenario().duration), &watcher);
  }
  run_until(std::chrono::ceil<std::chrono::milliseconds>(now()));
  return watcher.wants_pause();
}

void Session::go_back_to(Instant then) {
  while (revisions_.size() > 1 && revisions_.back().at >= then) revisions_.pop_back();
  replay_until(then);
}

cluster::Result Session::outcome() const {
  cluster::TickListener ticking{listener_};
  cluster::Result result = cluster::Simulation{simulation_}.finish(&ticking);
  explain(result, listener_);
  return result;
}

void Session::revise(Scenario revised) {
  revisions_.push_back({now(), std::make_shared<const Scenario>(std::move(revised))});
}

// By whole minutes, since each change of duration plays the run again.
void Session::last_beyond(Instant at) {
  if (at < time_zero + scenario().duration) return;
  if (length_ == Length::fixed) {
    if (at == time_zero + scenario().duration) return;
    throw Refusal(fmt::format("the challenge ends at {}; try `verdict`",
                              report::exact_text(scenario().duration)));
  }
  Scenario longer = scenario();
  longer.duration = std::chrono::floor<std::chrono::minutes>(at.time_since_epoch()) + 1min;
  warnings_or_refuse(validate(longer), scenario());
  revise(std::move(longer));
  replay_until(now());
}

void Session::replay_until(Instant until) {
  simulation_ = cluster::Simulation{scenario()};
  run_until(until);
}

}  // namespace highwater::shell
