// What a client's config comes to, whatever it is built on. Keys go by their common names.
#pragma once

#include <vector>

#include "kafka/config/catalogue.hpp"
#include "kafka/config/library.hpp"
#include "kafka/config/settings.hpp"

namespace highwater {

[[nodiscard]] ProducerSettings producer_settings(const ClientBuild& build, const Release& cluster,
                                                 const Config& config);
[[nodiscard]] ConsumerSettings consumer_settings(const ClientBuild& build, const Release& cluster,
                                                 const Config& config);

// Of a library other than Java's: the values of the keys that the config leaves alone.
[[nodiscard]] Config library_defaults(const ClientBuild& build, Scope scope, const Config& config);

// As check_config, by that library's demands.
[[nodiscard]] std::vector<ConfigProblem> check_client_config(const ClientBuild& build,
                                                             const Release& cluster, Mode mode,
                                                             Scope scope, const Config& config);

}  // namespace highwater
