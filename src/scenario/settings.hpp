// The typed settings of a valid scenario's nodes, with its release's defaults filled in.
#pragma once

#include "protocol/settings.hpp"
#include "scenario/scenario.hpp"

namespace highwater::scenario {

[[nodiscard]] Rules rules_of(const Scenario& scenario);
// The cluster's config, then the server's own.
[[nodiscard]] ServerSettings settings_of(const Scenario& scenario, const Server& server);
[[nodiscard]] TopicOverrides overrides_of(const Scenario& scenario, const Topic& topic);
[[nodiscard]] ProducerSettings settings_of(const Scenario& scenario, const Producer& producer);
[[nodiscard]] ConsumerSettings settings_of(const Scenario& scenario, const Consumer& consumer);
[[nodiscard]] AdminSettings admin_settings_of(const Scenario& scenario);

}  // namespace highwater::scenario
