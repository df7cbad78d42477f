#pragma once

#include <map>
#include <memory>
#include <variant>
#include <vector>

#include "apps/consumer_app.hpp"
#include "apps/mirror/setup.hpp"
#include "apps/producer_app.hpp"
#include "audit/crossing/setup.hpp"
#include "kafka/broker/server.hpp"
#include "kafka/client/admin.hpp"
#include "run/layout.hpp"
#include "scenario/visit.hpp"

namespace highwater::cluster {

struct RelaySetup {};

using NodeSetup = std::variant<broker::ServerSetup, std::shared_ptr<const apps::ProducerAppSetup>,
                               std::shared_ptr<const apps::ConsumerAppSetup>,
                               std::shared_ptr<const client::AdminSetup>,
                               std::shared_ptr<const mirror::MirrorSetup>, RelaySetup>;

// All that follows from a scenario before it runs. It never changes, so forks share it.
struct Blueprint {
  explicit Blueprint(scenario::Scenario valid_scenario);

  [[nodiscard]] const NodeSetup& setup_of(NodeId node, SiteId site) const {
    return site == layout->node(node).site ? setups[raw(node)] : moved_setups.at({node, site});
  }

  scenario::Scenario scenario;
  std::shared_ptr<const Layout> layout;
  std::vector<NodeSetup> setups;                                // by node, where it begins
  std::map<std::pair<NodeId, SiteId>, NodeSetup> moved_setups;  // of each client, after a fail-over
  std::vector<audit::AuditSetup> audit_setups;                  // by site
  std::shared_ptr<const audit::CrossingSetup> crossing_setup;   // null with one cluster
  std::shared_ptr<const std::vector<std::string>>
      client_ids;  // by node; empty for all but applications
  std::shared_ptr<const KeyTable> keys;
  std::optional<scenario::Cast> cast;  // with a recording
  bool has_own_releases = false;       // some server's entry names one
};

// Of a producer or a consumer.
[[nodiscard]] const TopicList& topics_of(const NodeSetup& client);

// Of a producer or a processor; null for any other node.
[[nodiscard]] const ProducerSettings* producer_settings_in(const NodeSetup& setup);

}  // namespace highwater::cluster
