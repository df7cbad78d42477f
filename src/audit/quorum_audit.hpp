#pragma once

#include <boost/container/flat_map.hpp>
#include <set>

#include "audit/finding.hpp"
#include "kafka/config/rules.hpp"
#include "kafka/runtime/observation.hpp"
#include "sim/fifo.hpp"

namespace highwater::audit {

// Watches the metadata quorum, and keeps the cluster's committed metadata.
class QuorumAudit {
 public:
  explicit QuorumAudit(MetadataImage image, Mode mode = Mode::kraft)
      : image_(std::move(image)), mode_(mode) {}

  // Every entry that any replica has seen committed. Once the quorum has lost some, what it has
  // instead. A partition that it has forgotten stays here, with no leader and an empty ISR.
  [[nodiscard]] const MetadataImage& metadata() const { return image_; }
  [[nodiscard]] bool has_forgotten(PartitionId id) const { return forgotten_.contains(id); }
  [[nodiscard]] const std::set<PartitionId>& forgotten() const { return forgotten_; }
  // How often another history has replaced metadata().
  [[nodiscard]] int replacements() const { return replacements_; }

  void note_lost_storage() { storage_lost_ = true; }
  [[nodiscard]] bool has_lost_storage() const { return storage_lost_; }
  // A server has met metadata that contradicts its own.
  void note_contradiction() { harmed_ = true; }
  // What covers anything that breaks from now on. A lost disk that the other voters make up for
  // causes nothing, and so covers nothing.
  [[nodiscard]] Excuse excuse() const {
    return storage_lost_ && harmed_ ? Excuse{Permit::controller_storage} : std::nullopt;
  }

  void note(Instant at, NodeId voter, const QuorumRoleChanged& changed, Findings& findings);
  // Returns whether the entry is new, and so has changed metadata().
  bool note(Instant at, const MetadataEntry& entry, Findings& findings);
  // Whether that is the epoch of the quorum's present leader.
  [[nodiscard]] bool is_latest(QuorumEpoch epoch) const;
  // Takes all that a new leader has committed. Returns whether that has replaced metadata(),
  // because the two had parted.
  bool hold_against(Instant at, const MetadataImage& leaders, Findings& findings);

 private:
  // Tells one entry from any other at the same offset.
  struct Fingerprint {
    MetadataOffset base_offset;
    MetadataOffset end_offset;
    QuorumEpoch epoch{};
    Instant appended_at;
    bool operator==(const Fingerprint&) const = default;
  };

  void apply(Instant at, const MetadataEntry& entry, Findings& findings);
  [[nodiscard]] bool is_missing_from(const MetadataImage& leaders) const;
  void replace_with(MetadataImage leaders);
  void report_divergence(Instant at, Findings& findings);

  MetadataImage image_;
  Mode mode_;
  sim::Fifo<Fingerprint> recent_;
  boost::container::flat_map<QuorumEpoch, NodeId> leaders_;
  QuorumEpoch newest_epoch_{};  // in order of time: a quorum that has lost its disks counts anew
  std::set<PartitionId> forgotten_;
  int replacements_ = 0;
  bool storage_lost_ = false;
  bool harmed_ = false;
  bool diverged_ = false;
};

}  // namespace highwater::audit
