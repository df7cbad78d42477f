#pragma once

#include <boost/container/flat_map.hpp>
#include <set>

#include "kafka/config/rules.hpp"
#include "kafka/protocol/metadata.hpp"
#include "sim/fifo.hpp"

namespace highwater::observer {

// The cluster's metadata, as the quorum has committed it.
class CommittedMetadata {
 public:
  enum class Entry : std::uint8_t { fresh, known, contradicts };

  CommittedMetadata(MetadataImage image, Mode mode) : image_(std::move(image)), mode_(mode) {}

  // Every entry that any replica has seen committed. Once the quorum has lost some, what it has
  // instead. A partition that it has forgotten stays here, with no leader and an empty ISR.
  [[nodiscard]] const MetadataImage& image() const { return image_; }
  [[nodiscard]] const std::set<PartitionId>& forgotten() const { return forgotten_; }

  // Only a fresh one changes image().
  Entry note(const MetadataEntry& entry);
  // Returns whether it is the first leader of that epoch.
  bool note_leader(QuorumEpoch epoch, NodeId voter);
  // Whether that is the epoch of the quorum's present leader.
  [[nodiscard]] bool is_latest(QuorumEpoch epoch) const;

  // Both take all that a new leader has committed.
  [[nodiscard]] bool is_missing_from(const MetadataImage& leaders) const;
  void replace_with(MetadataImage leaders);

 private:
  // Tells one entry from any other at the same offset.
  struct Fingerprint {
    MetadataOffset base_offset;
    MetadataOffset end_offset;
    QuorumEpoch epoch{};
    Instant appended_at;
    bool operator==(const Fingerprint&) const = default;
  };

  void apply(const MetadataEntry& entry);

  MetadataImage image_;
  Mode mode_;
  sim::Fifo<Fingerprint> recent_;
  boost::container::flat_map<QuorumEpoch, NodeId> leaders_;
  QuorumEpoch newest_epoch_{};  // in order of time: a quorum that has lost its disks counts anew
  std::set<PartitionId> forgotten_;
};

}  // namespace highwater::observer
