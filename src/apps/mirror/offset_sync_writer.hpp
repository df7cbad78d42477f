// Decides which copies are worth an offset sync: one task's OffsetSyncWriter.
#pragma once

#include <boost/container/flat_map.hpp>
#include <vector>

#include "apps/mirror/turn.hpp"

namespace highwater::mirror {

class OffsetSyncWriter {
 public:
  // `task_count`: all tasks share one producer here, and so their allowances too.
  explicit OffsetSyncWriter(std::size_t task_count) : task_count_(task_count) {}

  // The target has acknowledged `count` copies in a row, from this pair of offsets on.
  void note(const Turn& turn, MirrorRecord first, std::int64_t count);
  // With each offset flush.
  void flush(const Turn& turn);

 private:
  struct PartitionState {
    std::optional<MirrorRecord> previous;
    std::optional<MirrorRecord> last_sync;
    bool is_previous_delayed = false;
  };

  [[nodiscard]] static bool is_due(const Turn& turn, const PartitionState& state,
                                   const MirrorRecord& copy);
  void queue(const MirrorRecord& sync);
  void fire_pending(const Turn& turn);

  std::size_t task_count_;
  boost::container::flat_map<PartitionId, PartitionState> partitions_;
  std::vector<MirrorRecord> pending_;  // at most one of each partition
};

}  // namespace highwater::mirror
