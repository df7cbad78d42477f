// Settings whose effect depends on where the controllers run.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "protocol/config_view.hpp"
#include "scenario/settings.hpp"
#include "scenario/stages.hpp"

namespace highwater::scenario {
namespace {

// Reports the first broker that sets `key` to a value that no voter has.
void check_against_voters(const Scenario& scenario, std::string_view key, std::string_view reason,
                          const Place& brokers) {
  const Cluster& cluster = scenario.cluster;
  const auto value_on = [&](const Server& server) {
    return ConfigView{scenario.kafka, Scope::server, server.config, &cluster.config}.text(key);
  };
  const std::vector<BrokerId> voters = cluster.voters();
  std::vector<std::string_view> values;
  for (const Server& server : cluster.combined() ? cluster.brokers : cluster.controllers) {
    if (contains(voters, server.id)) values.push_back(value_on(server));
  }
  for (std::size_t index = 0; index < cluster.brokers.size() && !values.empty(); ++index) {
    const Server& broker = cluster.brokers[index];
    if (std::ranges::count(broker.config, key, &ConfigEntry::key) == 0 ||
        contains(values, value_on(broker)))
      continue;
    (brokers / index / "config" / key)
        .report(Severity::caveat,
                fmt::format("{}={} in a broker's file has no effect: {}, which is {}. Set it on "
                            "the controllers too, or on the topic",
                            key, value_on(broker), reason, values.front()));
    return;
  }
}

// A broker that gives up registering takes its voter with it, and each new controller starts the
// old sessions afresh. Servers that exit in turn are up together for half the timeout at most.
void check_registration_timeout(const Scenario& scenario, const Place& config) {
  constexpr std::string_view key = "initial.broker.registration.timeout.ms";
  const Config& given = scenario.cluster.config;
  const ConfigView view{scenario.kafka, Scope::server, given};
  const auto milliseconds = [&](std::string_view name) {
    std::int64_t number = 0;  // an invalid value has an error of its own
    const std::string_view text = view.text(name);
    std::from_chars(text.data(), text.data() + text.size(), number);
    return std::clamp<std::int64_t>(number, 0, std::numeric_limits<std::int32_t>::max());
  };
  const std::int64_t needed = 2 * (milliseconds("broker.session.timeout.ms") +
                                   milliseconds("broker.heartbeat.interval.ms") +
                                   milliseconds("controller.quorum.election.timeout.ms"));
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
  const Place brokers = root / "cluster" / "brokers";
  if (rules_of(scenario).honours_unclean_setting)
    check_against_voters(scenario, "unclean.leader.election.enable",
                         "a controller holds elections by its own value", brokers);
  if (!rules_of(scenario).eligible_leader_replicas) return;
  check_against_voters(scenario, "min.insync.replicas",
                       "the first controller makes its own value the whole cluster's", brokers);
}

}  // namespace highwater::scenario
