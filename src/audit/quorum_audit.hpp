#pragma once

#include <boost/container/flat_map.hpp>

#include "audit/finding.hpp"
#include "protocol/observation.hpp"
#include "protocol/rules.hpp"
#include "sim/fifo.hpp"

namespace highwater::audit {

// Watches the metadata quorum, and keeps the cluster's committed metadata.
class QuorumAudit {
 public:
  explicit QuorumAudit(MetadataImage image, Mode mode = Mode::kraft)
      : image_(std::move(image)), mode_(mode) {}

  // Every entry that any replica has seen committed.
  [[nodiscard]] const MetadataImage& metadata() const { return image_; }

  void note_lost_storage() { storage_lost_ = true; }
  // What covers anything that breaks from now on.
  [[nodiscard]] Excuse excuse() const {
    return storage_lost_ ? Excuse{Permit::controller_storage} : std::nullopt;
  }

  void note(Instant at, NodeId voter, const QuorumRoleChanged& changed, Findings& findings);
  // Returns whether the entry is new, and so has changed metadata().
  bool note(Instant at, const MetadataEntry& entry, Findings& findings);
  // Returns whether the controller's metadata has replaced metadata(), because the two had parted.
  bool note(Instant at, const ControllerActivated& activated, Findings& findings);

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
  void report_divergence(Instant at, Findings& findings);

  MetadataImage image_;
  Mode mode_;
  sim::Fifo<Fingerprint> recent_;
  boost::container::flat_map<QuorumEpoch, NodeId> leaders_;
  bool storage_lost_ = false;
  bool diverged_ = false;
};

}  // namespace highwater::audit
