#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "present/replay/budget.hpp"
#include "present/replay/moments.hpp"
#include "present/replay/patches.hpp"
#include "present/replay/replica_view.hpp"
#include "present/replay/tracks.hpp"

namespace highwater::replay {

// Partitions over time: what the controller decided, each replica's log, and its readers.
class Logs {
 public:
  struct Decision {
    std::shared_ptr<const PartitionState> before;  // null at first
    std::shared_ptr<const PartitionState> state;
    ChangeReason reason;
    std::int32_t min_isr = 1;
    bool operator==(const Decision& other) const {
      return state == other.state && min_isr == other.min_isr;
    }
  };

  struct Progress {
    Extent extent;
    Offset acknowledged;  // by this broker, as far as producers have heard
    bool operator==(const Progress&) const = default;
  };

  struct Replica {
    std::size_t track = 0;  // in `progress`, `beliefs`, `epochs` and `files`
    Offset acknowledged;
    EpochRuns runs;
    Offset scanned;  // for `runs`
  };

  // A consumer on its own, a mirror, a group, or what a group has committed.
  struct Reader {
    std::variant<NodeId, GroupId> who;
    bool committed = false;
    auto operator<=>(const Reader&) const = default;
  };

  struct Partition {
    std::size_t track = 0;                  // in `decisions`
    std::map<NodeId, Replica> replicas;     // whichever it has had
    std::map<Reader, std::size_t> readers;  // their tracks in `positions`
  };

  Logs(std::span<const PartitionId> followed, const Budget& budget, const ToldMoments& told);

  void hear(const Observation& observation, const cluster::Cluster& cluster);
  // Catches up with what nothing announces, such as the kernel's writeback.
  void look_around(const cluster::Cluster& cluster);

  std::map<PartitionId, Partition> partitions;
  Tracks<Decision> decisions;
  Tracks<Progress> progress;
  Tracks<std::optional<Belief>> beliefs;
  Tracks<EpochRuns> epochs;
  Tracks<Files> files;
  Tracks<std::optional<Offset>> positions;  // none once it has been dropped
  Patches patches;

 private:
  Replica* find(NodeId broker, PartitionId id);
  void note_metadata(const cluster::Cluster& cluster, const MetadataEntry& entry);
  void look_at_decision(const cluster::Cluster& cluster, PartitionId id);
  void look_at_replica(const cluster::Cluster& cluster, NodeId broker, PartitionId id,
                       bool is_rewritten = false);
  void look_at_broker(const cluster::Cluster& cluster, NodeId broker);
  void look_at_commits(const cluster::Cluster& cluster);
  void look_at_positions(const cluster::Cluster& cluster);
  void note_position(const cluster::Cluster& cluster, NodeId consumer, PartitionId id, Offset at);
  void note_offsets(Instant now, const OffsetsChanged& changed);
  void move_reader(Instant now, Reader reader, PartitionId id, std::optional<Offset> to);
  [[nodiscard]] bool is_being_written(Instant now, GroupId group) const;
  [[nodiscard]] bool has_new_metadata(const cluster::Cluster& cluster, NodeId node);

  const ToldMoments* told_;
  std::map<NodeId, std::vector<PartitionId>> hosted_;
  std::map<NodeId, MetadataOffset> metadata_seen_;
  std::map<std::pair<PartitionId, Reader>, NodeId> last_to_read_;
  std::map<GroupId, Instant> offsets_changed_at_;
};

}  // namespace highwater::replay
