// How records get into a replica's log: from a producer on the leader, and from the leader on a
// follower.
#pragma once

#include <span>

#include "kafka/replication/partition.hpp"

namespace highwater::replication {

class ReplicaManager;

// start_disk_work must follow, and then advance_high_watermark.
log::AppendResult append_as_leader(Context& context, Partition& partition, const Batch& batch,
                                   Acks acks);

struct Copied {
  // If not, the logs differ in a way that their epochs did not show.
  bool fits = true;
  int disk_waits = 0;  // disk operations that the fetcher has to wait for
};

// Takes in a leader's answer to a fetch: its records, high watermark and log start.
Copied append_as_follower(Context& context, const ReplicaManager& replicas, Partition& partition,
                          const FetchResponse::Partition& told, std::span<const Batch> batches,
                          Tag disk_tag);
// What a follower appends of a fetched batch. With none, it drops the rest of the answer too.
[[nodiscard]] std::optional<Batch> part_to_append(const Partition& partition, const Batch& batch);

// Starts what an append has left for the disk. Returns how many inputs with `tag` to wait for.
int start_disk_work(Context& context, Partition& partition, const log::DiskWork& work, Tag tag);

}  // namespace highwater::replication
