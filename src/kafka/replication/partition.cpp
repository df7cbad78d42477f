#include "kafka/replication/partition.hpp"

namespace highwater::replication {

std::optional<BrokerId> Partition::leader_id() const {
  if (const Leader* leader = as_leader()) return leader->self();
  const Follower* follower = as_follower();
  return follower != nullptr ? follower->leader : std::nullopt;
}

Error Partition::check_leader(std::optional<LeaderEpoch> current_leader_epoch) const {
  if (current_leader_epoch && leader_epoch && current_leader_epoch != leader_epoch) {
    return current_leader_epoch < leader_epoch ? Error::fenced_leader_epoch
                                               : Error::unknown_leader_epoch;
  }
  return leads() ? Error::none : Error::not_leader_or_follower;
}

}  // namespace highwater::replication
