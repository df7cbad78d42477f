// One replica of a partition, as someone standing beside its broker would see it.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "run/cluster.hpp"

namespace highwater::replay {

struct Extent {
  Offset start;
  Offset end;
  Offset flushed;  // what a power cut would spare
  Offset high_watermark;
  std::optional<Offset> last_stable;  // only where a transaction holds it below the high watermark
  bool operator==(const Extent&) const = default;
};

// The role that its broker thinks it has.
struct Belief {
  std::optional<BrokerId> leader;
  LeaderEpoch epoch{};
  std::optional<BrokerList> isr;  // only while it leads
  bool operator==(const Belief&) const = default;
};

enum class Files : std::uint8_t {
  usual,
  offline,   // with their log directory, while the broker lives
  leftover,  // they are those of a deleted topic, and no part of this partition
};

// The records from `start` up to the next run were written in this epoch.
struct EpochRun {
  Offset start;
  LeaderEpoch epoch{};
  bool operator==(const EpochRun&) const = default;
};

using EpochRuns = std::vector<EpochRun>;

// For a broker that is down: its files, and the last high watermark that it had.
[[nodiscard]] Extent extent_of(const cluster::Cluster& cluster, NodeId broker, PartitionId id);
[[nodiscard]] Files files_of(const cluster::Cluster& cluster, NodeId broker, PartitionId id);
// None while the broker is down, or has no role.
[[nodiscard]] std::optional<Belief> belief_of(const cluster::Cluster& cluster, NodeId broker,
                                              PartitionId id);

// For the next batch of a log.
void extend(EpochRuns& runs, const Batch& batch);
// For its batches from `from` on. The epoch cache will not do: old releases have none.
void extend(EpochRuns& runs, const log::StoredLog& stored, Offset from);

}  // namespace highwater::replay
