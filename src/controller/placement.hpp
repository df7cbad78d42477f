// Where a new topic's replicas go: Kafka's StripedReplicaPlacer. It spreads each partition over as
// many racks as it can, and leaderships evenly over racks. It does not look at load.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "protocol/errors.hpp"
#include "protocol/metadata.hpp"
#include "sim/random.hpp"

namespace highwater::controller {

struct PlacementError {
  Error error = Error::invalid_replication_factor;
  std::string message;
};

// Fenced brokers count, as long as one broker is not fenced. Those that are in the middle of a
// controlled shutdown do not.
[[nodiscard]] std::optional<PlacementError> why_not_placeable(
    std::span<const BrokerRegistration> brokers, std::int32_t replication_factor);

// The replicas of each partition, preferred leader first. Requires !why_not_placeable(...).
[[nodiscard]] std::vector<BrokerList> place_replicas(std::span<const BrokerRegistration> brokers,
                                                     std::int32_t partitions,
                                                     std::int32_t replication_factor,
                                                     sim::Random& random);

}  // namespace highwater::controller
