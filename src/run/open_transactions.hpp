// Tells settling whether a transaction may yet be decided. One that has stayed open for longer than
// any coordinator would let it, while all partitions were in sync, hangs.
#pragma once

#include <map>

#include "run/cluster.hpp"

namespace highwater::cluster {

class OpenTransactions {
 public:
  // While the partitions are in sync.
  bool are_over(const Cluster& cluster);
  // One is not, so a coordinator may have been unable to act.
  void start_again() { open_since_.clear(); }

 private:
  std::map<std::pair<PartitionId, Offset>, Instant> open_since_;
};

// How far a consumer can read, once the partition is whole.
[[nodiscard]] Offset readable_end(const Cluster& cluster, PartitionId id, bool reads_committed);

// A lowered min ISR does not move the high watermark. With no follower, only the next write does.
[[nodiscard]] bool commits_with_next_write(const Cluster& cluster, PartitionId id);

}  // namespace highwater::cluster
