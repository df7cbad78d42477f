#include "audit/crossing/crossing_audit.hpp"

namespace highwater::audit {

void CrossingAudit::observe(const Observation& observation, Sites sites) {
  const Holdings holdings = holdings_in(sites);
  std::visit(
      Overloaded{
          [&](const RecordsMirrored& mirrored) { provenance_.note(observation.node, mirrored); },
          [&](const OneOf<PositionMoved, RecordsAcked> auto& fact) {
            mirrors_.note(holdings, observation, fact);
            fail_overs_.note(holdings, observation, fact);
          },
          [&](const OneOf<FailedOver, RecordsConsumed, GroupOffsetSynced> auto& fact) {
            fail_overs_.note(holdings, observation, fact);
          },
          // Settling brings back a cluster that may be gone for good, so this comes first.
          [&](SettlingBegan) {
            left_behind_ = fail_overs_.still_behind(holdings);
            left_behind_at_ = observation.at;
          },
          [](const auto&) {},
      },
      observation.fact);
}

std::vector<Finding> CrossingAudit::conclude(Instant now, Sites sites,
                                             const FinishedRoutes& finished) {
  const Holdings holdings = holdings_in(sites);
  Findings findings;
  left_behind_ |= mirrors_.close(holdings, finished, now, findings);
  fail_overs_.close(holdings, findings);
  left_behind_.report({.kind = FindingKind::left_behind,
                       .permitted_by = permits::for_lagging_mirror(),
                       .at = left_behind_at_},
                      findings);
  return findings.all();
}

}  // namespace highwater::audit
