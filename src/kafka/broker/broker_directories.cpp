// What a broker does when a log directory fails: ReplicaManager.handleLogDirFailure. Nothing checks
// for free space, so a full one fails like any other, and stays closed until a restart.
#include "kafka/broker/broker.hpp"

namespace highwater::broker {

bool Broker::close_failed_directories(Context& context) {
  replicas_.take_io_error();
  const Directories before = replicas_.setup().directories;
  const Directories failed{before.disk, before.online & context.failed_volumes()};
  if (failed == before || (context.failed_volumes() & limits_.vital) != 0) {
    context.exit(ExitReason::disk_failure);
    return false;
  }
  failed.for_each_online([&](Volume volume) {
    DirectoryFailed failure{volume, context.ran_out_of_room()};
    for (Partition& partition : replicas_.partitions()) {
      if (partition.is_removed() || partition.log.stored().volume != volume) continue;
      fetches_.wake(replicas_.slot_of(partition), replicas_);
      fetchers_.stop_following(partition);
      take_offline(partition);
      coordinators_.follow_role(context, partition.id, parts());
      failure.partitions.push_back(partition.id);
    }
    replicas_.close_directory(volume);
    context.observe(std::move(failure));
    has_directory_news_ = true;
  });
  fetchers_.resume(context, replicas_);
  return true;
}

std::vector<PartitionId> Broker::offline_replicas() const {
  std::vector<PartitionId> ids;
  for (const Partition& partition : replicas_.partitions()) {
    if (partition.is_offline()) ids.push_back(partition.id);
  }
  return ids;
}

}  // namespace highwater::broker
