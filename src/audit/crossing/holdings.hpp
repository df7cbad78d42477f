// What each cluster's audit says that a partition holds, by the records' origins.
#pragma once

#include <span>

#include "audit/crossing/provenance.hpp"

namespace highwater::audit {

class Holdings {
 public:
  Holdings(const CrossingSetup& setup, const Provenance& provenance,
           std::span<const SiteAudit> sites)
      : setup_(&setup), provenance_(&provenance), sites_(sites) {}

  [[nodiscard]] const CrossingSetup& setup() const { return *setup_; }
  [[nodiscard]] const Provenance& provenance() const { return *provenance_; }
  [[nodiscard]] const CommittedLog& log_of(PartitionId partition) const {
    return audit_of(partition).partition(partition).committed_log();
  }
  // If the partition has dropped committed records, offsets have been used twice, and what permits
  // that also permits what a mirror makes of it.
  [[nodiscard]] Excuse excuse_of(PartitionId partition) const;

  [[nodiscard]] bool was_deleted(PartitionId partition) const {
    return audit_of(partition).partition(partition).was_deleted();
  }

  // While the run goes on: what has been committed between those offsets, and has perhaps expired.
  // Both leave out what is aborted, and the second also what still may be.
  [[nodiscard]] RecordBag between(PartitionId partition, Offset from, Offset to) const;
  [[nodiscard]] RecordBag committed_on(SiteId site) const;
  // Acknowledged to a mirror, or with none given, to an application.
  [[nodiscard]] RecordBag acked(PartitionId partition, std::optional<NodeId> mirror = {}) const;

  // Once the ledgers are closed: what read_committed finds in the final log, and what has expired.
  struct Kept {
    RecordBag records;
    std::int64_t extra_copies = 0;
    std::optional<Origin> first_again;  // a run in which a record comes a second time
  };
  [[nodiscard]] Kept kept(PartitionId partition, std::optional<NodeId> only_by = {}) const;
  // The applications' records that were aborted, on any cluster.
  [[nodiscard]] RecordBag aborted() const;

 private:
  [[nodiscard]] const Audit& audit_of(PartitionId partition) const {
    return sites_[raw(setup_->sites[raw(partition)])].audit;
  }
  void add(Kept& kept, PartitionId partition, NodeId producer, const RecordSet& records) const;
  [[nodiscard]] RecordBag unaborted(PartitionId partition) const;
  [[nodiscard]] RecordBag read(PartitionId partition, Offset from, Offset to, bool with_open) const;

  const CrossingSetup* setup_;
  const Provenance* provenance_;
  std::span<const SiteAudit> sites_;
};

// The first offset from that one on that is no marker, and nothing else that the mirror passes
// over.
[[nodiscard]] Offset next_to_copy(const CrossingSetup& setup, NodeId mirror,
                                  const CommittedLog& source, Offset from);

}  // namespace highwater::audit
