#include <fmt/format.h>

#include <algorithm>

#include "base/words.hpp"
#include "scenario/import/stages.hpp"
#include "scenario/selector.hpp"

namespace highwater::importer {
namespace {

// "1", "broker-1", "controller-1" or "zookeeper-1". Null if there is no such server.
scenario::Server* server_named(scenario::Cluster& cluster, std::string_view name) {
  using enum scenario::Selector::Kind;
  const std::optional<scenario::Selector> selector = scenario::parse_selector(name).value;
  const auto of_quorum = cluster.uses_zookeeper() ? zookeeper : controller;
  if (!selector || (selector->kind != broker && selector->kind != of_quorum)) return nullptr;
  std::vector<scenario::Server>& servers =
      selector->kind == broker ? cluster.brokers : cluster.dedicated();
  const auto found = std::ranges::find(servers, selector->id, &scenario::Server::id);
  return found != servers.end() ? &*found : nullptr;
}

// Returns whom it gave which rack.
std::vector<std::string> deal(const std::vector<std::string>& racks,
                              std::vector<scenario::Server>& servers) {
  std::vector<std::string> dealt;
  for (std::size_t index = 0; index < servers.size() && !racks.empty(); ++index) {
    scenario::Server& server = servers[index];
    if (server.rack) continue;
    server.rack = racks[index % racks.size()];
    dealt.push_back(fmt::format("{}={}", raw(server.id), *server.rack));
  }
  return dealt;
}

void follow_brokers(scenario::Cluster& cluster) {
  for (scenario::Server& controller : cluster.controllers) {
    const auto broker = std::ranges::find(cluster.brokers, controller.id, &scenario::Server::id);
    if (broker != cluster.brokers.end()) controller.rack = broker->rack;
  }
}

// Returns the racks that name no server.
std::vector<std::string> apply_rack_flag(Draft& draft) {
  std::vector<std::string> to_deal;
  for (const std::string_view item : draft.options.racks) {
    const std::size_t equals = item.find('=');
    const std::string rack{trimmed(item.substr(equals + 1))};
    if (rack.empty()) {
      draft.remarks.error({"--racks"}, "a rack needs a name");
    } else if (equals == std::string_view::npos) {
      to_deal.push_back(rack);
    } else if (scenario::Server* server =
                   server_named(draft.scenario.cluster, trimmed(item.substr(0, equals)))) {
      server->rack = rack;
    } else {
      draft.remarks.error({"--racks"},
                          "the files show no server " + in_quotes(item.substr(0, equals)));
    }
  }
  return to_deal;
}

}  // namespace

void add_racks(Draft& draft) {
  scenario::Cluster& cluster = draft.scenario.cluster;
  std::vector<std::string> to_deal = apply_rack_flag(draft);
  const std::int32_t zones =
      draft.options.racks.empty() ? draft.facts.deployment.value_or(Deployment{}).zones : 0;
  for (std::int32_t zone = 1; zone <= zones; ++zone)
    to_deal.push_back(fmt::format("zone-{}", zone));
  const std::vector<std::string> brokers = deal(to_deal, cluster.brokers);
  if (!brokers.empty())
    draft.remarks.assumed(
        fmt::format("racks are dealt to the brokers in order of id: {}", some_of(brokers, 12)));

  std::vector<std::string> racks;
  std::vector<std::string> rackless;
  for (const scenario::Server& broker : cluster.brokers) {
    if (!broker.rack) rackless.push_back(std::to_string(raw(broker.id)));
    if (broker.rack && !contains(racks, *broker.rack)) racks.push_back(*broker.rack);
  }
  if (racks.empty()) {
    draft.remarks.assumed("there are no racks; --racks gives them");
  } else if (!rackless.empty()) {
    draft.remarks.warn(
        {}, fmt::format("brokers {} are in no rack, so no outage of one reaches them; use --racks",
                        some_of(rackless, 12)));
  }
  if (draft.has_combined_servers) follow_brokers(cluster);
  const std::vector<std::string> voters =
      rackless.empty() ? deal(racks, cluster.dedicated()) : std::vector<std::string>{};
  if (voters.empty()) return;
  draft.remarks.assumed(
      fmt::format("the {0}s are spread over the racks: {1}; if not, use --racks {0}-ID=RACK",
                  cluster.uses_zookeeper() ? "zookeeper" : "controller", some_of(voters, 12)));
}

}  // namespace highwater::importer
