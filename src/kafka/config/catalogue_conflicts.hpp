// What Kafka refuses in a combination of keys that are each fine.
#pragma once

#include <vector>

#include "kafka/config/catalogue.hpp"

namespace highwater {

// Adds to `problems`. Entries that are wrong in themselves are passed over.
void find_conflicts(const Release& release, Scope scope, const Config& config,
                    const Config& beneath, std::vector<ConfigProblem>& problems);

}  // namespace highwater
