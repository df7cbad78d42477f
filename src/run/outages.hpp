#pragma once

#include <optional>
#include <vector>

#include "run/nodes.hpp"

namespace highwater::cluster {

// Times how long each partition of one cluster could not be written, or read. It looks at a
// partition only when something is observed that could change that.
class Outages {
 public:
  Outages(std::size_t partitions, SiteId site) : partitions_(partitions), site_(site) {}

  void widen(std::size_t partitions) { partitions_.resize(partitions); }

  // `metadata` says which partitions exist.
  void note(const Observation& observation, const Nodes& nodes, const MetadataImage& metadata);

  [[nodiscard]] Duration unwritable(PartitionId id, Instant now) const {
    return partitions_[raw(id)].writes.total(now);
  }
  [[nodiscard]] Duration unreadable(PartitionId id, Instant now) const {
    return partitions_[raw(id)].reads.total(now);
  }

 private:
  class Downtime {
   public:
    void set(bool is_down, Instant at);
    [[nodiscard]] bool is_down() const { return since_.has_value(); }
    [[nodiscard]] Duration total(Instant now) const { return past_ + (now - since_.value_or(now)); }

   private:
    std::optional<Instant> since_;
    Duration past_{};
  };
  struct Watched {
    SmallVector<NodeId, 2> leaders;  // in their own eyes, when last looked at
    Downtime writes;
    Downtime reads;
    Instant last_progress;    // a commit, or the end of an outage
    bool is_deleted = false;  // and so it is out of nobody's service
  };
  enum class Progress : bool { unproven, shown };

  void note_event(const Observation& observation, const Nodes& nodes,
                  const MetadataImage& metadata);
  void note_role(const Nodes& nodes, NodeId broker, const RoleChanged& changed);
  void note_entry(const Nodes& nodes, const MetadataEntry& entry);
  void note_commit(const Nodes& nodes, PartitionId id);
  void note_shrinking(const Nodes& nodes, NodeId leader, PartitionId id, Duration least_wait);
  void note_step(const StepPlayed& step, const Nodes& nodes, const MetadataImage& metadata);
  void look_at(const Nodes& nodes, PartitionId id, Progress progress = Progress::unproven);
  void look_at_partitions_on(std::span<const NodeId> servers, const Nodes& nodes,
                             const MetadataImage& metadata);

  std::vector<Watched> partitions_;
  SiteId site_;
  bool had_link_faults_ = false;
  // Nothing is observed when an append begins to wait for a disk, so these are polled.
  std::vector<NodeId> hung_disks_;
  Instant next_poll_ = never;
};

}  // namespace highwater::cluster
