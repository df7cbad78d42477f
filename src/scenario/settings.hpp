// The typed settings of a valid scenario's nodes, with its release's defaults filled in.
#pragma once

#include "kafka/config/catalogue.hpp"
#include "kafka/config/settings.hpp"
#include "scenario/scenario.hpp"

namespace highwater::scenario {

// Of the cluster at time 0: its oldest server's, as far as the cluster has agreed to them.
[[nodiscard]] Rules rules_of(const Scenario& scenario, SiteId site = {});
// Of a process that runs that release, such as a mirror.
[[nodiscard]] Rules rules_of(const Scenario& scenario, const Release& release, Mode mode);
// These four are of the first cluster: see servers_of.
// The cluster's config, then the server's own.
[[nodiscard]] ServerSettings settings_of(const Scenario& scenario, const Server& server);

[[nodiscard]] ProducerSettings settings_of(const Scenario& scenario, const Producer& producer);
[[nodiscard]] ConsumerSettings settings_of(const Scenario& scenario, const Consumer& consumer);
[[nodiscard]] AdminSettings admin_settings_of(const Scenario& scenario);

// These work on a scenario that has not been checked, too.
[[nodiscard]] std::optional<std::string_view> value_in(const Config& config, std::string_view key);
[[nodiscard]] std::optional<std::string_view> group_of(const Consumer& consumer);
// Of a producer or a processor. None where its transactions are not simulated.
[[nodiscard]] std::optional<std::string_view> transactional_id_of(const Client& client);
// A processor with the keys of its consumer or of its producer. One that neither knows is the
// first's.
[[nodiscard]] Client half_of(Client processor, Scope scope);
[[nodiscard]] Producer producer_of(const Consumer& processor);
[[nodiscard]] LogRules log_rules_of(const Scenario& scenario, const Server& server);
[[nodiscard]] Commit commit_of(const Consumer& consumer);
[[nodiscard]] std::string_view client_id_of(const Client& client);
[[nodiscard]] bool commits_in_background(const Consumer& consumer);
// It can commit a record that it has not processed, so a crash can skip that.
[[nodiscard]] bool commits_early(const Consumer& consumer);
// The key's default stands in for a value that is missing or invalid.
[[nodiscard]] std::int64_t server_number(const Config& config, std::string_view name);

}  // namespace highwater::scenario
