// Where a new topic's replicas go. Kafka's placers spread each partition over as many racks as they
// can, and leaderships evenly. They do not look at load.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kafka/protocol/metadata.hpp"
#include "sim/random.hpp"

namespace highwater::controller {

struct Placement {
  std::int32_t partitions = 0;
  std::int32_t replication_factor = 0;
  // When a topic grows: how many partitions it has, and the preferred leader of the first.
  std::size_t first = 0;
  std::optional<BrokerId> first_leader;
};

// Under KRaft fenced brokers count, as long as one broker is not fenced, and those in controlled
// shutdown do not. In ZooKeeper mode all count that are not fenced.
[[nodiscard]] std::optional<std::string> why_not_placeable(
    std::span<const BrokerRegistration> brokers, std::int32_t replication_factor,
    Mode mode = Mode::kraft);

// The replicas of each partition, preferred leader first. Requires !why_not_placeable(...).
[[nodiscard]] std::vector<BrokerList> place_replicas(std::span<const BrokerRegistration> brokers,
                                                     const Placement& wanted, const Rules& rules,
                                                     sim::Random& random);

// ZooKeeper mode's placer, where KRaft has its StripedReplicaPlacer.
[[nodiscard]] std::vector<BrokerList> place_round_robin(std::vector<BrokerRegistration> brokers,
                                                        const Placement& wanted,
                                                        sim::Random& random);

}  // namespace highwater::controller
