#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "apps/consumer_app.hpp"
#include "apps/producer_app.hpp"
#include "audit/audit.hpp"
#include "kafka/broker/server.hpp"
#include "kafka/client/admin.hpp"
#include "run/layout.hpp"

namespace highwater::cluster {

using NodeSetup = std::variant<broker::ServerSetup, std::shared_ptr<const apps::ProducerAppSetup>,
                               std::shared_ptr<const apps::ConsumerAppSetup>,
                               std::shared_ptr<const client::AdminSetup>>;

// All that follows from a scenario before it runs. It never changes, so forks share it.
struct Blueprint {
  explicit Blueprint(scenario::Scenario valid_scenario);

  scenario::Scenario scenario;
  std::shared_ptr<const Layout> layout;
  std::vector<NodeSetup> setups;  // by node
  audit::AuditSetup audit_setup;
};

}  // namespace highwater::cluster
