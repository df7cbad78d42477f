#pragma once

#include <boost/container/flat_set.hpp>

#include "kafka/zookeeper/client.hpp"

namespace highwater::zookeeper {

// Before 2.7 a leader writes ISR changes to ZooKeeper itself, on condition that the state node
// still has the version that it knows. So a deposed leader can change nothing, and does not learn
// why.
class IsrWriter {
 public:
  static constexpr Tag write_token = tag(Owner::isr_writer, 0);

  explicit IsrWriter(const Rules& rules)
      : notifies_(rules.notifies_isr_changes),
        refusal_(rules.counts_pending_member ? Error::invalid_update_version
                                             : Error::operation_not_attempted) {}

  void write(Context& context, Client& client, AlterPartitionRequest request, ControllerEpoch epoch,
             Tag token);
  // What a controller would have answered.
  ControllerReplied on_written(Context& context, const ZkResults& results);
  // For timers whose owner is Owner::isr_writer.
  void on_timer(Context& context, Client& client);

 private:
  static constexpr Tag notify_token = tag(Owner::isr_writer, 1);

  bool notifies_;
  Error refusal_;  // from KIP-497 one that leaves the change pending, as in ZkIsrManager
  AlterPartitionRequest request_;
  Tag token_;

  // Changes of which the controller has yet to be told.
  boost::container::flat_set<PartitionId> untold_;
  Instant changed_at_;
  Instant told_at_;
};

}  // namespace highwater::zookeeper
