#include "client/subscription.hpp"

namespace highwater::client {

void Subscription::review(Context& context, const Metadata& metadata) {
  metadata_version_ = metadata.version();
  for (Slot slot{}; slot < metadata.end_slot(); slot = next(slot)) {
    if (slot == partitions_.end_slot()) {
      assign(slot, metadata.id_of(slot));
      // SubscriptionState.resetInitializingPositions: without a group, nothing is committed.
      if (policy_ == OffsetReset::none && !thrown_) {
        context.observe(ClientSawError{Error::no_offset_for_partition, metadata.id_of(slot)});
        throw_to_application(context);
      }
    }

    // TopicPartitionState.maybeValidatePosition (KIP-320). A position without an epoch is trusted.
    Partition& partition = partitions_[slot];
    const std::optional<Leader> leader = metadata.leader(slot);
    if (partition.state == State::awaiting_reset || !leader || leader == partition.leader) continue;
    partition.leader = leader;
    enter(slot, partition.epoch ? State::awaiting_validation : State::fetching);
  }
}

void Subscription::assign(Slot slot, PartitionId id) {
  partitions_.at(slot).id = id;
  enter(slot, State::awaiting_reset);
}

void Subscription::advance(Slot slot, Offset offset, LeaderEpoch epoch) {
  partitions_[slot].offset = offset;
  partitions_[slot].epoch = epoch;
}

void Subscription::out_of_range(Context& context, Slot slot) {
  if (policy_ == OffsetReset::none) {
    throw_to_application(context);
  } else {
    enter(slot, State::awaiting_reset);
  }
}

// OffsetFetcherUtils.resetPositionIfNeeded leaves the new position without an epoch.
void Subscription::complete_reset(Context& context, Slot slot, Offset offset,
                                  std::optional<Leader> leader) {
  using Why = PositionMoved::Cause;
  Partition& partition = partitions_[slot];
  const Why why = partition.offset ? Why::out_of_range : Why::first_position;
  context.observe(PositionMoved{partition.id, why, partition.offset, offset});
  partition.offset = offset;
  partition.epoch.reset();
  partition.leader = leader;
  enter(slot, State::fetching);
}

// SubscriptionState.maybeCompleteValidation. After a truncation the position moves to where the
// logs part, under `earliest` and `latest` alike.
void Subscription::complete_validation(Context& context, Slot slot, std::optional<EpochEnd> end) {
  const Partition& partition = partitions_[slot];
  if (end && end->end >= partition.offset) {
    enter(slot, State::fetching);
  } else if (policy_ == OffsetReset::none) {
    context.observe(ClientSawError{Error::log_truncation, partition.id});
    throw_to_application(context);
  } else if (end) {
    context.observe(
        PositionMoved{partition.id, PositionMoved::Cause::truncation, partition.offset, end->end});
    advance(slot, end->end, end->epoch);
    enter(slot, State::fetching);
  } else {
    enter(slot, State::awaiting_reset);
  }
}

void Subscription::enter(Slot slot, State state) {
  Partition& partition = partitions_[slot];
  partition.state = state;
  ++partition.transitions;
  changes_.push_back(slot);
  if (state != State::fetching) tickets_.push_back({slot, partition.transitions});
}

void Subscription::throw_to_application(Context& context) {
  thrown_ = true;
  context.exit(ExitReason::client_error);
}

}  // namespace highwater::client
