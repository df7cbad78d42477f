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

  // While the run goes on: what has been committed below that offset, and has perhaps expired.
  [[nodiscard]] RecordBag below(PartitionId partition, Offset offset) const;
  [[nodiscard]] RecordBag committed_on(SiteId site) const;
  // Acknowledged to a mirror, or with none given, to an application.
  [[nodiscard]] RecordBag acked(PartitionId partition, std::optional<NodeId> mirror = {}) const;

  // Once the ledgers are closed: the final log, and what has expired.
  struct Kept {
    RecordBag records;
    std::int64_t extra_copies = 0;
  };
  [[nodiscard]] Kept kept(PartitionId partition, std::optional<NodeId> only_by = {}) const;

 private:
  [[nodiscard]] const Audit& audit_of(PartitionId partition) const {
    return sites_[raw(setup_->sites[raw(partition)])].audit;
  }
  // Returns how many were in the bag already.
  std::int64_t add(RecordBag& bag, PartitionId partition, NodeId producer,
                   const RecordSet& records) const;

  const CrossingSetup* setup_;
  const Provenance* provenance_;
  std::span<const SiteAudit> sites_;
};

}  // namespace highwater::audit
