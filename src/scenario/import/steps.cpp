// The steps that were asked for, or that were under way.
#include <fmt/format.h>

#include "base/words.hpp"
#include "scenario/import/stages.hpp"
#include "scenario/settings.hpp"

namespace highwater::importer {
namespace {

constexpr Duration first_step = 10s;
constexpr Duration outage_length = 30s;
constexpr Duration roll_downtime = 2s;
constexpr Duration first_outage = 15s;

// Roughly what a clean restart of one broker comes to, with its downtime and its logs to load.
Duration roll_turn_in(const scenario::Scenario& scenario) {
  std::int64_t replicas = 0;
  for (const scenario::Topic& topic : scenario.topics) {
    for (const BrokerList& each : std::get<Assignment>(topic.layout)) replicas += std::ssize(each);
  }
  const Duration loading = 17ms * replicas / std::ssize(scenario.cluster.brokers);
  Duration turn = 9s + loading;
  // The next process cannot register until the session of the last has run out.
  if (!scenario.cluster.uses_zookeeper() && rules_of(scenario).session_outlives_fencing)
    turn = std::max(turn,
                    settings_of(scenario, scenario.cluster.brokers.front()).session_timeout + 3s);
  return std::chrono::round<std::chrono::seconds>(turn);
}

scenario::Step outage_of(const std::string& rack) {
  const scenario::Selector selector{.kind = scenario::Selector::Kind::rack, .name = rack};
  return {.at = first_outage, .action = scenario::PowerOff{{selector}}, .lasts = outage_length};
}

void check_outage(const std::string& rack, Draft& draft) {
  std::vector<std::string_view> racks;
  for (const scenario::Server& broker : draft.scenario.cluster.brokers) {
    if (broker.rack && !contains(racks, *broker.rack)) racks.emplace_back(*broker.rack);
  }
  if (contains(racks, rack)) return;
  draft.remarks.error({"--outage"},
                      "no broker is in the rack " + in_quotes(rack) +
                          (racks.empty() ? "; --racks gives racks" : suggestion(rack, racks)));
}

void add_throttles(Draft& draft) {
  if (draft.throttles.empty()) return;
  if (!rules_of(draft.scenario).dynamic_broker_configs) {
    draft.remarks.warn({}, "replication throttles are left out: a scenario can set them from 1.1");
    return;
  }
  for (const scenario::AlterConfig& throttle : draft.throttles)
    draft.scenario.timeline.push_back({.at = 0s, .action = throttle});
}

}  // namespace

void add_timeline(Draft& draft) {
  scenario::Scenario& scenario = draft.scenario;
  if (const std::optional<std::string>& rack = draft.options.outage) {
    check_outage(*rack, draft);
    scenario.timeline.push_back(outage_of(*rack));
  }
  if (draft.options.roll) {
    scenario.timeline.push_back(
        {.at = first_step, .action = scenario::RollingRestart{.down = roll_downtime}});
    const Duration length = std::ssize(scenario.cluster.brokers) * roll_turn_in(scenario);
    scenario.duration += length;
    draft.remarks.assumed(
        fmt::format("the roll waits for full ISRs after each broker. It begins at {}s, and "
                    "undisturbed ends at about {}s",
                    first_step / 1s, (first_step + length) / 1s));
  }
  add_throttles(draft);
  if (draft.moves.empty()) return;
  scenario.timeline.push_back({.at = first_step,
                               .action = scenario::Reassign{
                                   .plan = scenario::ReassignmentPlan{.partitions = draft.moves}}});
  draft.remarks.assumed(
      fmt::format("{} partition(s) start on their old replicas, and are reassigned at {}s",
                  draft.moves.size(), first_step / 1s));
}

}  // namespace highwater::importer
