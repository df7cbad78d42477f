#include "kafka/replication/partition.hpp"

namespace highwater::replication {

std::optional<BrokerId> Partition::leader_id() const {
  if (const Leader* leader = as_leader()) return leader->self();
  const Follower* follower = as_follower();
  return follower != nullptr ? follower->leader : std::nullopt;
}

}  // namespace highwater::replication
