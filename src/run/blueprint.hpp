#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "audit/audit.hpp"
#include "kafka/broker/server.hpp"
#include "kafka/client/admin.hpp"
#include "kafka/client/consumer.hpp"
#include "kafka/client/producer.hpp"
#include "run/layout.hpp"

namespace highwater::cluster {

using NodeSetup = std::variant<broker::ServerSetup, std::shared_ptr<const client::ProducerSetup>,
                               std::shared_ptr<const client::ConsumerSetup>,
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
