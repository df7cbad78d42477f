#pragma once

#include <map>

#include "kafka/runtime/context.hpp"

namespace highwater::cluster {

// Tells the audit what real consumers have been sent. Whether they went on to process it, no
// request shows.
class RealConsumers {
 public:
  // What one fetch session has asked for.
  using Positions = std::map<PartitionId, Offset>;

  static void note_sent(const FetchRequest& request, Positions& asked);
  void note_answer(Context& context, NodeId account, BrokerId broker, const Positions& asked,
                   const FetchResponse& response);

 private:
  void move_to(Context& context, NodeId account, PartitionId partition, Offset offset);
  void read(Context& context, NodeId account, PartitionId partition, std::span<const Batch> batches,
            AbortedFilter aborted);

  std::map<std::pair<NodeId, PartitionId>, Offset> positions_;
};

}  // namespace highwater::cluster
