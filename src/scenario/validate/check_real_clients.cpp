// Real clients, and the recording of what they sent.
#include <set>

#include "scenario/name_table.hpp"
#include "scenario/validate/passes.hpp"
#include "scenario/visit.hpp"

namespace highwater::scenario {
namespace {

void check_real_names(const Scenario& scenario, const Place& list) {
  std::set<std::string_view> names;
  for (const Producer& each : scenario.producers) names.insert(each.name);
  for (const Consumer& each : scenario.consumers) names.insert(each.name);
  for (std::size_t index = 0; index < scenario.real_clients.size(); ++index) {
    const RealClient& client = scenario.real_clients[index];
    check_client_name(scenario, client.name, list / index / "name");
    if (!names.insert(client.name).second)
      (list / index / "name").error("there are two clients named " + in_quotes(client.name));
    if (client.acks && client.consumes)
      (list / index).error("an entry either produces or consumes");
  }
}

// Returns whether ids can be handed out.
bool check_rooms(const Recording& recording, const Inventory& inventory, const Place& place) {
  for (std::size_t index = 0; index < recording.topics.size(); ++index) {
    if (const auto why = why_invalid_topic(recording.topics[index].name))
      (place / index / "name").error(*why);
  }
  std::int64_t partitions = 0;
  for (const auto& [topic, size] : inventory.sizes()) partitions += std::max(size, 0);
  return place.within(limits::partitions, partitions);
}

void check_visits(const Scenario& scenario, const Inventory& inventory, const Place& list) {
  std::vector<std::string> nodes;
  nodes.reserve(scenario.consumers.size());
  for (const Consumer& each : scenario.consumers) nodes.push_back(each.name);
  const Cast cast{NameTable{scenario, inventory}.names(), std::move(nodes), scenario.real_clients};
  const std::vector<std::string>& lines = scenario.recording->visits;
  Instant earlier;
  for (std::size_t index = 0; index < lines.size() && !list.gave_up(); ++index) {
    const Parsed<Visit> visit = read_visit(lines[index], cast);
    if (!visit.value) {
      (list / index).error(visit.problem);
    } else if (std::exchange(earlier, visit.value->at) > visit.value->at) {
      (list / index).error("is earlier than the line before it");
    } else if (const auto flaw = flaw_in(*visit.value, cast, scenario)) {
      (list / index).error(*flaw);
    }
  }
}

}  // namespace

void check_real_clients(const Scenario& scenario, const Inventory& inventory, const Place& root) {
  if (!scenario.recording && scenario.real_clients.empty()) return;
  if (scenario.names_clusters()) {
    (root / "clusters").not_simulated("a real client of named clusters");
    return;
  }
  check_real_names(scenario, root / "real_clients");
  if (scenario.recording &&
      check_rooms(*scenario.recording, inventory, root / "recording" / "topics"))
    check_visits(scenario, inventory, root / "recording" / "visits");
}

}  // namespace highwater::scenario
