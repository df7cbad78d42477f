#include "kafka/client/subscription.hpp"

namespace highwater::client {

void Subscription::review(Context& context, const Metadata& metadata) {
  metadata_version_ = metadata.version();
  is_ahead_of_metadata_ = in_group_ && !std::ranges::all_of(assignment_, [&](PartitionId id) {
                            return metadata.slot_of(id).has_value();
                          });
  if (metadata.has_refused_topic() && !thrown_)
    throw_to_application(context, {{Error::unknown_topic_id}});
  for (Slot slot{}; slot < metadata.end_slot(); slot = next(slot)) {
    partitions_.at(slot).id = metadata.id_of(slot);
    if (tells_topics_apart_) follow_topic(slot, metadata.uuid_of(slot));
    if (partitions_[slot].state == State::unassigned) {
      if (!in_group_) {
        take_up(context, slot);
      } else if (assignment_.contains(metadata.id_of(slot))) {
        enter(slot, State::awaiting_commit);
      }
    }
    // TopicPartitionState.maybeValidatePosition (KIP-320). A position without an epoch is trusted.
    Partition& partition = partitions_[slot];
    const std::optional<Leader> leader = metadata.leader(slot);
    if (partition.state <= State::awaiting_reset || !leader || leader == partition.leader) continue;
    partition.leader = leader;
    partition.read_replica.reset();
    enter(slot, partition.epoch && validates_ ? State::awaiting_validation : State::fetching);
  }
}

void Subscription::follow_topic(Slot slot, TopicUuid topic) {
  Partition& partition = partitions_[slot];
  if (partition.topic != no_topic_uuid && partition.topic != topic) {
    partition = {.id = partition.id, .transitions = partition.transitions};
    enter(slot, State::unassigned);
  }
  partition.topic = topic;
}

// A position that comes from seek() has no epoch, so nothing checks that the log is still the same.
void Subscription::take_up(Context& context, Slot slot) {
  Partition& partition = partitions_[slot];
  if (assigned_ && !assigned_->contains(partition.id)) return;
  assignment_.insert(partition.id);
  if (assigned_) partition.offset = assigned_->at(partition.id);
  if (!partition.offset) {
    reset_without_commit(context, slot);
    return;
  }
  context.observe(
      PositionMoved{partition.id, PositionMoved::Cause::committed, {}, *partition.offset});
  enter(slot, State::fetching);
}

// SubscriptionState.resetInitializingPositions
void Subscription::reset_without_commit(Context& context, Slot slot) {
  enter(slot, State::awaiting_reset);
  if (policy_ == OffsetReset::none && !thrown_)
    throw_to_application(context, {{Error::no_offset_for_partition, partitions_[slot].id}});
}

void Subscription::assign(Context& context, Metadata& metadata, PartitionSet partitions) {
  assignment_ = std::move(partitions);
  for (Slot slot{}; slot < partitions_.end_slot(); slot = next(slot)) {
    Partition& partition = partitions_[slot];
    if (std::exchange(partition.revoking, false)) changes_.push_back(slot);
    if (partition.state == State::unassigned || assignment_.contains(partition.id)) continue;
    partition = {.id = partition.id, .transitions = partition.transitions};
    enter(slot, State::unassigned);
  }
  review(context, metadata);
}

void Subscription::begin_revoking(const PartitionSet& kept) {
  for (Slot slot{}; slot < partitions_.end_slot(); slot = next(slot)) {
    Partition& partition = partitions_[slot];
    if (partition.state == State::unassigned || kept.contains(partition.id)) continue;
    if (!std::exchange(partition.revoking, true)) changes_.push_back(slot);
  }
}

void Subscription::forget_positions() {
  for (Slot slot{}; slot < partitions_.end_slot(); slot = next(slot)) {
    Partition& partition = partitions_[slot];
    if (partition.state == State::unassigned) continue;
    partition.offset.reset();
    partition.epoch.reset();
    enter(slot, State::awaiting_commit);
  }
}

CommittedOffsets Subscription::positions() const {
  CommittedOffsets offsets;
  for (const Partition& partition : partitions_) {
    if (partition.state == State::fetching && (partition.is_ahead || commits_unchanged_))
      offsets[partition.id] = {*partition.offset, partition.epoch, {}, partition.topic};
  }
  return offsets;
}

void Subscription::note_stored(const Metadata& metadata, const CommittedOffsets& offsets) {
  for (const auto& [id, stored] : offsets) {
    Partition& partition = partitions_[*metadata.slot_of(id)];
    if (partition.offset == stored.offset) partition.is_ahead = false;
  }
}

std::vector<Subscription::Ticket> Subscription::awaiting_commits() {
  std::vector<Ticket> tickets;
  if (!may_await_commits_) return tickets;
  for (Slot slot{}; slot < partitions_.end_slot(); slot = next(slot)) {
    if (partitions_[slot].state == State::awaiting_commit)
      tickets.push_back({slot, partitions_[slot].transitions});
  }
  may_await_commits_ = !tickets.empty();
  return tickets;
}

// ConsumerUtils.refreshCommittedOffsets. The log may have been truncated since the commit.
void Subscription::complete_commit_lookup(Context& context, Metadata& metadata, Slot slot,
                                          const CommittedOffset* committed) {
  if (committed == nullptr ||
      (committed->topic != no_topic_uuid && committed->topic != partitions_[slot].topic)) {
    reset_without_commit(context, slot);
    return;
  }
  Partition& partition = partitions_[slot];
  context.observe(
      PositionMoved{partition.id, PositionMoved::Cause::committed, {}, committed->offset});
  if (committed->leader_epoch) metadata.note_epoch(slot, *committed->leader_epoch);
  partition.offset = committed->offset;
  partition.epoch = committed->leader_epoch;
  partition.leader = metadata.leader(slot);
  enter(slot, partition.epoch && validates_ ? State::awaiting_validation : State::fetching);
}

void Subscription::set_read_replica(Slot slot, std::optional<BrokerId> replica, Instant expires) {
  Partition& partition = partitions_[slot];
  if (std::exchange(partition.read_replica, replica) == replica) return;
  partition.read_replica_expires = expires;
  changes_.push_back(slot);
}

void Subscription::advance(Slot slot, Offset offset, std::optional<LeaderEpoch> epoch) {
  partitions_[slot].offset = offset;
  partitions_[slot].epoch = epoch;
  partitions_[slot].is_ahead = true;
}

void Subscription::out_of_range(Context& context, Slot slot) {
  if (ends_out_of_range_) {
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
  if (!keeps_position(slot) || partition.offset < offset) {
    context.observe(PositionMoved{partition.id, why, partition.offset, offset});
    partition.offset = partition.last_reset = offset;
  }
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
    throw_to_application(context, {{Error::log_truncation, partition.id}});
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
  may_await_commits_ |= state == State::awaiting_commit;
  changes_.push_back(slot);
  if (state == State::awaiting_reset || state == State::awaiting_validation)
    tickets_.push_back({slot, partition.transitions});
}

void Subscription::throw_to_application(Context& context,
                                        std::optional<ClientSawError> unreported) {
  if (unreported) context.observe(*unreported);
  thrown_ = true;
  context.exit(ExitReason::client_error);
}

}  // namespace highwater::client
