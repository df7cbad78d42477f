#pragma once

#include <optional>
#include <vector>

#include "kafka/replication/replica_manager.hpp"

namespace highwater::broker {

// Takes a broker's ISR proposals to the controller: one request at a time, tried for ever. A leader
// that cannot reach the controller therefore cannot change its ISR at all.
class AlterPartitionManager {
 public:
  static constexpr Tag token = tag(Owner::alter_partition, 0);

  // The request to send now, if one is due.
  std::optional<AlterPartitionRequest> next_request(const ReplicaManager& replicas);
  void handle_reply(Context& context, const std::optional<Message>& reply,
                    ReplicaManager& replicas);
  // For a timer whose owner is Owner::alter_partition.
  void end_backoff() { backing_off_ = false; }

 private:
  std::vector<IsrProposal> in_flight_;
  bool backing_off_ = false;
};

}  // namespace highwater::broker
