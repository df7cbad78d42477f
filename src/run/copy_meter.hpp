#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "audit/crossing/setup.hpp"
#include "run/listener.hpp"
#include "sim/fifo.hpp"

namespace highwater::cluster {

// What is committed on a mirror's source, and beyond its last acknowledged copy.
struct MirrorLag {
  std::int64_t records = 0;
  std::optional<Instant> since;  // the timestamp of the oldest such batch
  bool operator==(const MirrorLag&) const = default;

  [[nodiscard]] Duration age_at(Instant now) const { return now - since.value_or(now); }
};

// Watches mirrors copy the applications' topics. It must hear the run from its start.
class CopyMeter final : public Listener {
 public:
  // What MirrorSourceMetrics has of one partition. It starts again with its task.
  struct Gauges {
    std::int64_t records = 0;
    Duration latency{};  // from the timestamp of the last record to the answer for its copy
    std::optional<Duration> most_latency;  // since the last reading
  };
  struct Reading {
    audit::CrossingSetup::Route route;
    Gauges gauges;
  };

  CopyMeter() = default;
  explicit CopyMeter(const Cluster& cluster);

  void hear(const Observation& observation, const Cluster& cluster) override;
  // Catches up with what nothing announces, such as a committed log that has been cut back.
  void look_around(const Cluster& cluster);

  [[nodiscard]] MirrorLag lag_of(NodeId mirror) const;
  [[nodiscard]] std::vector<Reading> take_readings();

 private:
  // Copies that went to the producer together.
  struct Sent {
    std::int64_t end = 0;  // by the mirror's own count
    Offset source_end;
  };
  struct Copying : Reading {
    sim::Fifo<Sent> unanswered;
    Offset copied_below;
    MirrorLag lag;
  };
  // Kept as the partitions change, since a replay asks after every record.
  struct Total {
    std::int64_t records = 0;
    std::multiset<Instant> since;
  };

  Copying* find(NodeId mirror, PartitionId partition);
  void note_answer(const Observation& observation, const RecordsAcked& acked,
                   const Cluster& cluster);
  void restart_gauges(NodeId mirror);
  void look_at(const Cluster& cluster, Copying& copying);

  std::vector<Copying> routes_;
  std::map<std::pair<PartitionId, NodeId>, std::size_t> places_;  // by the partition at either end
  std::map<NodeId, Total> totals_;
};

}  // namespace highwater::cluster
