#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "kafka/kraft/metadata_log.hpp"

namespace highwater::kraft {

// Kafka's quorum-state file.
struct ElectionState {
  QuorumEpoch epoch{};
  std::optional<NodeId> leader;
  std::optional<NodeId> voted_for;
};

// What a server keeps on disk for the quorum: the metadata log, its snapshot and the election
// state. A default-constructed one is a freshly formatted, empty disk.
struct MetadataStore {
  MetadataLog log;
  ElectionState election;  // replaced whole, once the new one has been fsynced

  // The disk of a member of a healthy cluster whose metadata is `image`, led by `leader`.
  static MetadataStore established(std::shared_ptr<const MetadataImage> image, NodeId leader) {
    const QuorumLogEnd end{QuorumEpoch{1}, image->end_offset};
    return {MetadataLog{Snapshot{end, std::move(image)}}, {.epoch = end.epoch, .leader = leader}};
  }

  // After a power cut: keeps only what the disk still holds.
  void drop_unsynced(const sim::Disk& disk) { log.drop_unsynced(disk); }
};

}  // namespace highwater::kraft
