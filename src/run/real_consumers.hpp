#pragma once

#include <map>

#include "kafka/runtime/context.hpp"

namespace highwater::cluster {

// Tells the audit what real consumers have been sent. Whether they went on to process it, no
// request shows.
class RealConsumers {
 public:
  // Of one connection.
  struct Session {
    std::map<PartitionId, Offset> asked;
    // The batches of the last answer that had any, until it asks for what follows them.
    std::map<PartitionId, std::vector<Batch>> untaken;
  };

  static void note_sent(const FetchRequest& request, Session& session);
  void note_answer(Context& context, NodeId account, BrokerId broker, Session& session,
                   const FetchResponse& response);

 private:
  void move_to(Context& context, NodeId account, PartitionId partition, Offset offset);
  void read(Context& context, NodeId account, PartitionId partition, std::span<const Batch> batches,
            std::span<const Batch> untaken, AbortedFilter aborted);

  std::map<std::pair<NodeId, PartitionId>, Offset> positions_;
};

}  // namespace highwater::cluster
