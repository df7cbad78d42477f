// What a broker could do for a client at this moment. It goes by the brokers' own state and by the
// wires, and not by what the controller believes.
#pragma once

#include "run/nodes.hpp"

namespace highwater::cluster {

// What is held up for a client's default request.timeout.ms counts as not getting through.
inline constexpr Duration client_patience = 30s;

struct Service {
  bool reads = false;
  bool writes = false;  // with acks=all
  // When the oldest record above the high watermark was produced.
  std::optional<Instant> uncommitted_since;
};

// None unless that broker runs, and believes that it leads the partition.
[[nodiscard]] std::optional<Service> service_of(const Nodes& nodes, NodeId broker, PartitionId id);

[[nodiscard]] bool has_hung_disk(const Nodes& nodes, NodeId server);

}  // namespace highwater::cluster
