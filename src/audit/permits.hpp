// Everything that keeps a loss or a broken invariant from being a violation. No other file grants a
// Permit, and docs/verdicts.md justifies each rule here.
#pragma once

#include <cstdint>

#include "audit/finding.hpp"
#include "kafka/config/rules.hpp"
#include "kafka/protocol/metadata.hpp"

namespace highwater::audit::permits {

// --- Permits

// For a record that was acknowledged and never committed.
[[nodiscard]] Excuse for_uncommitted(Acks acks, Excuse otherwise);

// The state of one partition's fault budget.
struct Budget {
  bool has_damage = false;  // a fault has destroyed data that is not yet restored
  std::int64_t suspects = 0;
  std::int32_t min_isr = 1;
  bool has_removal = false;  // one of the suspects is a replica on a broker that is gone for good

  [[nodiscard]] bool is_exceeded() const { return has_damage && suspects >= min_isr; }
};
[[nodiscard]] Excuse for_breach(const Budget& budget, Excuse otherwise);
[[nodiscard]] bool is_budgets(Excuse excuse);

// For what an election outside the ISR drops. Electing the last known leader is no unclean election
// in this sense: nobody asked for it.
[[nodiscard]] bool is_unclean(const ChangeReason& reason);
[[nodiscard]] Excuse for_unclean(const ChangeReason& reason, bool is_enabled, Excuse otherwise);

// Whether a voter's lost storage has done harm. One that the others make up for permits nothing.
class ControllerStorage {
 public:
  void note_lost_storage() { lost_ = true; }
  void note_harm() { harmed_ = lost_; }
  // For the quorum's own findings, a stall, and what comes of ids and epochs being given twice.
  [[nodiscard]] Excuse excuse() const;

 private:
  bool lost_ = false;
  bool harmed_ = false;
};

// How long that covers one partition: from each harm, until it has been whole again in a later
// leader epoch than any before. Only then is it known to be under one controller again.
class Cover {
 public:
  void begin(Excuse excuse, LeaderEpoch highest);
  void note_whole(LeaderEpoch epoch);
  [[nodiscard]] Excuse excuse() const { return excuse_; }

 private:
  Excuse excuse_;
  LeaderEpoch through_{};
};

// For a partition that cannot work without a replica on such a broker, and those that wait for it.
[[nodiscard]] Excuse for_crippled(bool is_crippled, Excuse otherwise);

// For records that a mirror had yet to copy when they were needed on its target.
[[nodiscard]] Excuse for_lagging_mirror();
// For aborted records that a mirror has copied.
[[nodiscard]] Excuse for_aborted_copy(bool reads_committed, Excuse otherwise);

// --- Exemptions: what looks like a breach, and is none

// Whether it need not hold every committed record, though it is in the ISR.
[[nodiscard]] bool may_be_incomplete(Mode mode, const PartitionState& state, BrokerId member);
// Whether the change may put a broker that is not alive in the ISR.
[[nodiscard]] bool may_add_anyone(const ChangeReason& reason);

}  // namespace highwater::audit::permits
