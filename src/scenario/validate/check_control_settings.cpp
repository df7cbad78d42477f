// Settings whose effect depends on where the controllers run.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "kafka/config/config_view.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/settings.hpp"
#include "scenario/validate/passes.hpp"

namespace highwater::scenario {
namespace {

struct GivenValue {
  std::string_view value;
  Place place;
};

// What each broker's file gives for the key, be it in its own config or in the cluster's.
std::vector<GivenValue> given_to_brokers(const Scenario& scenario, std::string_view key,
                                         const Place& root) {
  const Cluster& cluster = scenario.cluster;
  std::vector<GivenValue> given;
  const auto add = [&](const Server& broker, const Place& place) {
    if (const auto own = value_in(broker.config, key)) {
      given.push_back({*own, place / "config" / key});
    } else if (const auto common = value_in(cluster.config, key)) {
      given.push_back({*common, root / "cluster" / "config" / key});
    }
  };
  for (std::size_t index = 0; index < cluster.brokers.size(); ++index)
    add(cluster.brokers[index], root / "cluster" / "brokers" / index);
  for (std::size_t index = 0; index < scenario.timeline.size(); ++index) {
    if (const auto* added = std::get_if<AddBroker>(&scenario.timeline[index].action))
      add(*added, root / "timeline" / index);
  }
  return given;
}

// Reports the first broker whose value of `key` is not that of every one of the `deciders`.
void check_against(const Scenario& scenario, const std::vector<BrokerId>& deciders,
                   std::string_view key, std::string_view reason, const Place& root) {
  const Cluster& cluster = scenario.cluster;
  std::vector<std::string_view> values;
  for (const Server& server : cluster.combined() ? cluster.brokers : cluster.controllers) {
    if (contains(deciders, server.id))
      values.push_back(
          ConfigView{scenario.kafka, Scope::server, server.config, &cluster.config}.text(key));
  }
  for (const GivenValue& given : given_to_brokers(scenario, key, root)) {
    const auto other =
        std::ranges::find_if(values, [&](std::string_view each) { return each != given.value; });
    if (other == values.end()) continue;
    given.place.report(
        Severity::caveat,
        fmt::format("{}={} in a broker's file has no effect{}: {}, which is {}. Set it on the "
                    "controllers too, or on the topic",
                    key, given.value,
                    contains(values, given.value) ? " under some controllers" : "", reason,
                    *other));
    return;
  }
}

// A broker that gives up registering takes its voter with it, and each new controller starts the
// old sessions afresh. Servers that exit in turn are up together for half the timeout at most.
void check_registration_timeout(const Scenario& scenario, const Place& config) {
  constexpr std::string_view key = keys::initial_broker_registration_timeout_ms;
  const Config& given = scenario.cluster.config;
  const ConfigView view{scenario.kafka, Scope::server, given};
  const auto milliseconds = [&](std::string_view name) {
    std::int64_t number = 0;  // an invalid value has an error of its own
    const std::string_view text = view.text(name);
    std::from_chars(text.data(), text.data() + text.size(), number);
    return std::clamp<std::int64_t>(number, 0, std::numeric_limits<std::int32_t>::max());
  };
  const std::int64_t needed = 2 * (milliseconds(keys::broker_session_timeout_ms) +
                                   milliseconds(keys::broker_heartbeat_interval_ms) +
                                   milliseconds(keys::controller_quorum_election_timeout_ms));
  if (milliseconds(key) >= needed) return;
  (config / key)
      .warn(fmt::format(
          "with {} below {}, combined servers that restart out of step can go on exiting in turn",
          key, needed));
}

}  // namespace

void check_control_settings(const Scenario& scenario, const Place& root) {
  if (scenario.cluster.uses_zookeeper()) return;
  if (scenario.cluster.combined())
    check_registration_timeout(scenario, root / "cluster" / "config");
  if (rules_of(scenario).honours_unclean_setting)
    check_against(scenario, scenario.cluster.voters(), keys::unclean_leader_election_enable,
                  "a controller holds elections by its own value", root);
  if (!rules_of(scenario).eligible_leader_replicas || scenario.cluster.voters().empty()) return;
  check_against(scenario, {scenario.cluster.first_active_controller()}, keys::min_insync_replicas,
                "the first controller makes its own value the whole cluster's", root);
}

}  // namespace highwater::scenario
