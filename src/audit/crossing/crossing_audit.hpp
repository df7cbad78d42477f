// Follows records from one cluster to another. Each cluster's own promise is its Audit's.
#pragma once

#include "audit/crossing/fail_over_audit.hpp"
#include "audit/crossing/mirror_audit.hpp"

namespace highwater::audit {

class CrossingAudit {
 public:
  using Sites = std::span<const SiteAudit>;

  explicit CrossingAudit(std::shared_ptr<const CrossingSetup> setup)
      : setup_(std::move(setup)), provenance_(setup_), mirrors_(*setup_) {}

  // After its cluster's audit has seen it.
  void observe(const Observation& observation, Sites sites);
  // Once, when those audits have concluded.
  [[nodiscard]] std::vector<Finding> conclude(Instant now, Sites sites,
                                              const FinishedRoutes& finished);

  [[nodiscard]] MirrorAccount mirror(NodeId id, Sites sites) const {
    return mirrors_.account(holdings_in(sites), id);
  }
  [[nodiscard]] const FailOverAudit& fail_overs() const { return fail_overs_; }

 private:
  [[nodiscard]] Holdings holdings_in(Sites sites) const { return {*setup_, provenance_, sites}; }

  std::shared_ptr<const CrossingSetup> setup_;
  Provenance provenance_;
  MirrorAudit mirrors_;
  FailOverAudit fail_overs_;
  RecordBag left_behind_;
  Instant left_behind_at_;
};

}  // namespace highwater::audit
