// The offsets of a log that hold something other than an ordinary record.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "run/cluster.hpp"

namespace highwater::replay {

// It grows with its log, so at any moment only what lies between the log's start and end counts.
struct Patch {
  // A tombstone can be open or aborted too. No others overlap.
  enum class Kind : std::uint8_t { open, aborted, tombstone, commit_marker, abort_marker, removed };

  NodeId broker{};
  Kind kind{};
  Offset from;
  Offset to;
  Instant since;
  Instant until = never;
};

// What one replica's own batches say. Another replica may differ: each cleans by itself.
class PatchReader {
 public:
  using Key = std::pair<Offset, Patch::Kind>;

  // Reads the batches that are new, and returns the patches that have come, grown or gone.
  std::vector<Key> read_on(const cluster::Cluster& cluster, PartitionId id,
                           const log::StoredLog& stored);
  [[nodiscard]] Offset read_up_to() const { return next_; }
  // Where each patch ends.
  [[nodiscard]] const std::map<Key, Offset>& ends() const { return ends_; }

 private:
  void read(const Batch& batch);
  void read_tombstones(const Batch& batch, const RecordKeys& keys);
  void end_transaction(const Batch& marker);
  void add_removed(Offset from, Offset to);
  void put(Key key, Offset to);

  Offset next_;
  std::map<Key, Offset> ends_;
  std::map<ProducerId, std::vector<Key>> open_;
  Key last_removed_{Offset{}, Patch::Kind::removed};
  std::vector<Key> changed_;
};

// Those of every replica over time. Whenever the budget is spent, the partition that has most
// gives up the later half of its time. So a patch is never wrong, and never late.
class Patches {
 public:
  struct Partition {
    std::vector<Patch> all;  // by `since`
    Instant known_until = never;
  };

  explicit Patches(std::size_t budget) : budget_(budget) {}

  // Unless it `is_rewritten`, the log has only grown since the last look.
  void look_at(const cluster::Cluster& cluster, NodeId broker, PartitionId id, bool is_rewritten);

  // Only those that have had any.
  std::map<PartitionId, Partition> partitions;

 private:
  struct Replica {
    PatchReader reader;
    std::map<PatchReader::Key, std::size_t> places;  // in `all`, of those that last
  };

  void keep_to_budget();

  std::size_t budget_;
  std::size_t size_ = 0;
  std::map<std::pair<PartitionId, NodeId>, Replica> replicas_;
};

}  // namespace highwater::replay
