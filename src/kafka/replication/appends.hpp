// How records get into a replica's log: from a producer on the leader, and from the leader on a
// follower. They go to the page cache: replication is the durability.
#pragma once

#include <span>

#include "kafka/replication/partition.hpp"

namespace highwater::replication {

class ReplicaManager;

// The broker starts the work that this leaves for the disk, and then calls advance_high_watermark.
log::AppendResult append_as_leader(Context& context, Partition& partition, const Batch& batch,
                                   Acks acks, std::optional<log::VerificationGuard> guard = {});

struct Copied {
  // If not, the logs differ in a way that their epochs did not show.
  bool fits = true;
  log::DiskWork work;
  bool met_io_error = false;
};

// Takes in a leader's answer to a fetch: its records, high watermark and log start.
Copied append_as_follower(Context& context, const ReplicaManager& replicas, Partition& partition,
                          const FetchResponse::Partition& told, std::span<const Batch> batches);
// What a follower appends of a fetched batch. With none, it drops the rest of the answer too.
[[nodiscard]] std::optional<Batch> part_to_append(const Partition& partition, const Batch& batch);

}  // namespace highwater::replication
