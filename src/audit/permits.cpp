#include "audit/permits.hpp"

#include <algorithm>

namespace highwater::audit::permits {

Excuse for_uncommitted(Acks acks, Excuse otherwise) {
  if (acks == Acks::all) return otherwise;
  return acks == Acks::none ? Permit::acks_0 : Permit::acks_1;
}

Excuse for_breach(const Budget& budget, Excuse otherwise) {
  if (!budget.is_exceeded()) return otherwise;
  return budget.has_removal ? Permit::undrained_removal : Permit::fault_budget;
}

bool is_budgets(Excuse excuse) {
  return excuse == Permit::fault_budget || excuse == Permit::undrained_removal;
}

bool is_unclean(const ChangeReason& reason) {
  return reason.elected_from == ElectedFrom::unclean ||
         reason.trigger == ChangeReason::Trigger::unclean_cancellation;
}

Excuse for_unclean(const ChangeReason& reason, bool is_enabled, Excuse otherwise) {
  const bool is_requested = reason.trigger == ChangeReason::Trigger::unclean_request;
  return is_enabled || is_requested ? Permit::unclean_election : otherwise;
}

Excuse ControllerStorage::excuse() const {
  return harmed_ ? Excuse{Permit::controller_storage} : std::nullopt;
}

void Cover::begin(Excuse excuse, LeaderEpoch highest) {
  excuse_ = excuse;
  through_ = std::max(through_, highest);
}

void Cover::note_whole(LeaderEpoch epoch) {
  if (epoch > through_) excuse_.reset();
}

// ZooKeeper mode completes a reassignment in several writes, and tells the leader before it takes
// the old replicas out of the ISR. They are then no candidates in the controller's eyes.
bool may_be_incomplete(Mode mode, const PartitionState& state, BrokerId member) {
  return mode == Mode::zookeeper && contains(state.removing, member) &&
         std::ranges::all_of(state.replicas, [&](BrokerId each) {
           return contains(state.removing, each) || contains(state.isr, each);
         });
}

// A new partition has no records to lack. An unclean cancellation is an unclean election.
bool may_add_anyone(const ChangeReason& reason) {
  return reason.trigger == ChangeReason::Trigger::created ||
         reason.trigger == ChangeReason::Trigger::unclean_cancellation;
}

Excuse for_lagging_mirror() {
  return Permit::asynchronous_mirroring;
}

Excuse for_aborted_copy(bool reads_committed, Excuse otherwise) {
  return reads_committed ? otherwise : Permit::read_uncommitted;
}

Excuse for_crippled(bool is_crippled, Excuse otherwise) {
  return is_crippled ? Permit::undrained_removal : otherwise;
}

}  // namespace highwater::audit::permits
