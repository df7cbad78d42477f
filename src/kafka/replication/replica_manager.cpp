#include "kafka/replication/replica_manager.hpp"

#include "kafka/replication/housekeeping.hpp"

namespace highwater::broker {
namespace {

// Partition.handleAlterPartitionError. After any other refusal the leader cannot tell what the
// controller holds, so the change stays pending until new metadata settles it.
bool leaves_isr_as_it_was(Error error) {
  return error == Error::ineligible_replica || error == Error::operation_not_attempted;
}

bool awaits_metadata(Error error) {
  return error == Error::fenced_leader_epoch || error == Error::invalid_update_version ||
         error == Error::invalid_request || error == Error::unknown_topic_or_partition ||
         error == Error::unknown_topic_id || error == Error::new_leader_elected;
}

// Partition.makeLeader skips only older metadata. After an AlterPartition has been answered, the
// metadata of that same change is not older, and takes the next proposal with it.
void note_forgotten_addition(Context& context, const Partition& partition) {
  if (!partition.leadership || !partition.leadership->pending()) return;
  for (const auto& member : partition.leadership->pending()->isr) {
    if (!contains(partition.leadership->isr(), member.broker))
      context.observe(IsrAdditionForgotten{partition.id, member.broker});
  }
}

void report_isr(Context& context, const Partition& partition) {
  const Leadership& leadership = *partition.leadership;
  context.observe(IsrTakenUp{partition.id, leadership.isr(), leadership.is_under_min_isr()});
}

}  // namespace

ReplicaManager::ReplicaManager(Context& context, BrokerSetup setup, MetadataImage metadata,
                               log::LogDirectory directory)
    : setup_(std::move(setup)),
      metadata_(std::move(metadata)),
      slots_(context.names().places.size(), no_slot) {
  partitions_.reserve(directory.logs.size());
  for (auto& [id, stored] : directory.logs) {
    const TopicPartition place = context.names().places[raw(id)];
    host(id, place, log::Log::load(context, std::move(stored), topic_settings(place.topic)));
  }
}

Partition& ReplicaManager::host(PartitionId id, TopicPartition place, log::Log log) {
  Partition hosted{.id = id, .place = place, .log = std::move(log)};
  configure(hosted);
  Slot& slot = slots_[raw(id)];
  if (slot != no_slot) return partitions_[slot] = std::move(hosted);
  slot = static_cast<Slot>(partitions_.size());
  return partitions_.emplace_back(std::move(hosted));
}

TopicSettings ReplicaManager::topic_settings(TopicId topic) const {
  return metadata_.settings_of(topic, settings().topic_defaults, setup_.id);
}

void ReplicaManager::configure(Partition& partition) const {
  const Topic* topic = metadata_.find(partition.place.topic);
  if (topic == nullptr) return;
  partition.leader_throttled =
      topic->config.leader_throttled.includes(partition.place.index, setup_.id);
  partition.follower_throttled =
      topic->config.follower_throttled.includes(partition.place.index, setup_.id);
}

// A lower min ISR moves no high watermark by itself. That waits for the next append.
void ReplicaManager::reconfigure(Context& context) {
  const DynamicConfig& own = metadata_.config_of(setup_.id);
  const DynamicConfig& common = metadata_.config_of(std::nullopt);
  leader_quota_.set_limit(own.leader_rate ? own.leader_rate : common.leader_rate);
  follower_quota_.set_limit(own.follower_rate ? own.follower_rate : common.follower_rate);
  for (Partition& partition : partitions_) {
    const TopicSettings settings = topic_settings(partition.place.topic);
    partition.log.set_settings(settings);
    configure(partition);
    if (!partition.leadership) continue;
    const bool was_under = partition.leadership->is_under_min_isr();
    partition.leadership->set_min_insync_replicas(settings.min_insync_replicas);
    if (partition.leadership->is_under_min_isr() != was_under) report_isr(context, partition);
  }
}

std::optional<Slot> ReplicaManager::slot_of(PartitionId id) const {
  return slots_[raw(id)] == no_slot ? std::nullopt : std::optional{slots_[raw(id)]};
}

Partition& ReplicaManager::find_or_create(Context& context, PartitionId id) {
  if (Partition* known = find(id)) return *known;
  const TopicPartition place = context.names().places[raw(id)];
  return host(id, place, log::Log::create(context, topic_settings(place.topic)));
}

// ReplicaManager.stopPartitions
void ReplicaManager::remove(Context& context, Partition& partition) {
  partition.delete_log(context);
  mark_changed(partition);
}

Error ReplicaManager::not_hosted(PartitionId id) const {
  return metadata_.find(id) != nullptr ? Error::not_leader_or_follower
                                       : Error::unknown_topic_or_partition;
}

std::optional<LeaderHint> ReplicaManager::leader_hint(PartitionId id, Error error) const {
  if (error != Error::not_leader_or_follower && error != Error::fenced_leader_epoch) return {};
  const PartitionState* state = metadata_.find(id);
  if (state == nullptr || !state->leader || !rules().leader_hints) return std::nullopt;
  return LeaderHint{*state->leader, state->leader_epoch};
}

// Partition.makeLeader and makeFollower. Neither truncates: a new leader keeps its whole log, and
// a follower learns what to drop from its first fetch.
bool ReplicaManager::assume_role(Context& context, Partition& partition,
                                 const PartitionState& state) {
  if (state.partition_epoch < partition.partition_epoch) return false;
  if (state.partition_epoch == partition.partition_epoch)
    note_forgotten_addition(context, partition);

  const bool is_new_epoch = state.leader_epoch > partition.leader_epoch;
  const bool was_leader = partition.leadership.has_value();
  const bool leads = state.leader == setup_.id;
  log::Log& log = partition.log;
  if (!partition.leader_epoch) partition.first_role_at = context.now();
  partition.leader = state.leader;
  partition.leader_epoch = state.leader_epoch;
  partition.partition_epoch = state.partition_epoch;
  if (is_new_epoch) {
    partition.fetch_lag = 0;
    context.observe(RoleChanged{partition.id, state.leader, state.leader_epoch, leads,
                                log.end_offset(), log.high_watermark()});
  }
  mark_changed(partition);
  if (!leads) {
    partition.leadership.reset();
    return is_new_epoch;
  }
  if (!was_leader)
    partition.leadership.emplace(setup_.id, log.settings().min_insync_replicas,
                                 rules().strict_min_isr);
  partition.leadership->adopt(state);
  if (is_new_epoch) {
    if (rules().records_empty_epochs) log.begin_epoch(state.leader_epoch);
    partition.leadership->begin_epoch(
        log.end_offset(), rules().grace_in_new_epoch ? context.now() : partition.first_role_at,
        was_leader);
  } else {
    report_isr(context, partition);
  }
  advance_high_watermark(context, partition);
  return is_new_epoch;
}

LeaderView ReplicaManager::view(const Context& context, const Partition& partition) const {
  return {.now = context.now(),
          .log_end = partition.log.end_offset(),
          .high_watermark = partition.log.high_watermark(),
          .settings = &settings(),
          .rules = &rules(),
          .metadata = &metadata_};
}

// A produce request names no leader epoch: a deposed leader that has not heard takes it.
log::AppendResult ReplicaManager::append(Context& context, Partition& partition, const Batch& batch,
                                         Acks acks) {
  if (!partition.leadership) return {.error = Error::not_leader_or_follower};
  if (acks == Acks::all && partition.leadership->is_under_min_isr()) {
    return {.error = Error::not_enough_replicas};
  }
  const log::AppendResult result =
      partition.log.append_as_leader(context, batch, *partition.leader_epoch);
  if (context.wants_detail() && result.error == Error::none && !result.is_duplicate) {
    context.observe(BatchAppended{partition.id, true, partition.log.stored().batches.back().batch});
  }
  return result;
}

int ReplicaManager::start_disk_work(Context& context, Partition& partition,
                                    const log::DiskWork& work, Tag tag) {
  log::Log& log = partition.log;
  if (work.rolled) log.flush(context, log.active_segment_base(), Housekeeping::background_flush);
  if (work.throttled) context.await_writeback(tag);
  const bool flushes = work.flush && log.flush(context, log.end_offset(), tag);
  return static_cast<int>(work.throttled) + static_cast<int>(flushes);
}

void ReplicaManager::advance_high_watermark(Context& context, Partition& partition) {
  if (!partition.leadership || (is_writing_isr() && proposals_.contains(partition.id))) return;
  const Offset next = partition.leadership->next_high_watermark(view(context, partition));
  if (next == partition.log.high_watermark()) return;
  partition.move_high_watermark(context, next);
  mark_changed(partition);
}

// Partition.updateFollowerFetchState. A fetch at some offset is the only acknowledgement of what
// lies below it.
Error ReplicaManager::record_fetch(Context& context, Partition& partition,
                                   const FetchRequest::Replica& replica, Offset offset) {
  FollowerProgress* follower = partition.leadership->follower(replica.broker);
  if (follower == nullptr) return Error::unknown_leader_epoch;
  const BrokerRegistration* registration = metadata_.find(replica.broker);
  if (rules().refuses_stale_follower && registration != nullptr && !registration->fenced &&
      replica.epoch != no_broker_epoch && registration->epoch > replica.epoch) {
    return Error::not_leader_or_follower;  // from a process that has since been replaced
  }
  const bool moved = follower->log_end != offset;
  // A straggler from an abandoned connection sets the follower back. Its live session may have
  // this partition dormant, and must wake to put that right.
  if (offset < follower->log_end) mark_changed(partition);
  const LeaderView now = view(context, partition);
  follower->record_fetch(offset, replica.epoch, now);
  if (const auto isr = partition.leadership->expansion(*follower, now)) {
    propose(context, partition, *isr);
  }
  if (moved) advance_high_watermark(context, partition);
  return Error::none;
}

void ReplicaManager::shrink_isrs(Context& context) {
  for (Partition& partition : partitions_) {
    if (!partition.leadership) continue;
    if (const auto isr = partition.leadership->shrinkage(view(context, partition))) {
      propose(context, partition, *isr);
    }
  }
}

void ReplicaManager::propose(Context& context, Partition& partition, const BrokerList& isr) {
  // An earlier proposal is still out, though metadata has overtaken it: OPERATION_NOT_ATTEMPTED.
  if (proposals_.contains(partition.id)) return;
  context.observe(
      IsrProposed{partition.id, partition.leadership->isr(), isr,
                  partition.leadership->drops_by_message_lag(isr, view(context, partition))});
  const IsrProposal proposal{partition.id, *partition.leader_epoch, partition.partition_epoch};
  proposals_.emplace(partition.id, partition.leadership->propose(proposal, isr, setup_.epoch));
}

void ReplicaManager::apply_isr_answer(Context& context, const IsrProposal& proposal,
                                      const AlterPartitionResponse::Partition& answer) {
  proposals_.erase(proposal.partition);
  Partition& partition = partitions_[*slot_of(proposal.partition)];
  if (!partition.leadership || partition.leadership->pending() != proposal) return;

  if (answer.error != Error::none) {
    context.observe(IsrProposalRefused{partition.id, answer.error});
    if (leaves_isr_as_it_was(answer.error)) {
      partition.leadership->withdraw();
      if (!rules().alter_partition) advance_high_watermark(context, partition);
    } else if (!awaits_metadata(answer.error)) {
      proposals_.emplace(partition.id, proposal);
    }
  } else if (answer.leader_epoch == partition.leader_epoch &&
             answer.partition_epoch >= partition.partition_epoch) {
    if (context.wants_detail()) {
      context.observe(IsrProposalAccepted{partition.id,
                                          answer.isr.size() > partition.leadership->isr().size()});
    }
    partition.leadership->commit(answer.isr);
    report_isr(context, partition);
    partition.partition_epoch = answer.partition_epoch;
    mark_changed(partition);
    advance_high_watermark(context, partition);
  }
}

log::LogDirectory ReplicaManager::release_logs() && {
  log::LogDirectory directory;
  for (Partition& partition : partitions_) {
    if (!partition.removed)
      directory.logs.emplace(partition.id, std::move(partition.log).release());
  }
  return directory;
}

}  // namespace highwater::broker
