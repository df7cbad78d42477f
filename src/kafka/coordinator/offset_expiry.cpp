// When a coordinator lets go of committed offsets.
#include "kafka/coordinator/coordinator.hpp"

namespace highwater::group {

// offsetExpirationCondition. None while a member holds the offset back.
std::optional<Instant> Coordinator::retained_since(GroupId id, TopicId topic,
                                                   Instant committed_at) const {
  // Before KIP-211 (2.1) even a live group lost an offset that it had not committed again.
  if (!settings_.keeps_offsets_of_members) return committed_at;
  // Under KIP-848 it counts from the commit too, so an old one goes once the last member has left.
  if (const auto modern = consumer_groups_.find(id); modern != consumer_groups_.end())
    return modern->second.subscribes_to(topic) ? std::nullopt : std::optional{committed_at};
  const auto classic = classic_groups_.find(id);
  if (classic == classic_groups_.end()) return committed_at;
  const ClassicGroup& group = classic->second;
  // Nor does a commit to an empty group, such as a reset, start the clock again.
  if (group.state() == State::empty) return group.emptied_at();
  const bool is_abandoned = settings_.expires_unsubscribed && group.state() == State::stable &&
                            !group.subscribes_to(topic);
  return is_abandoned ? std::optional{committed_at} : std::nullopt;
}

void Coordinator::expire_offsets(Turn& turn) {
  const Duration interval = settings_.offsets_retention_check_interval;
  next_check_ += interval * ((turn.now() - next_check_) / interval + 1);
  std::vector<OffsetsChanged> expired;
  for (const auto& [id, offsets] : offsets_) {
    OffsetsChanged change{id, OffsetsChanged::Cause::expired_since_commit};
    for (const auto& [partition, offset] : offsets) {
      const TopicId topic = turn.context().names().places[raw(partition)].topic;
      const std::optional<Instant> since = retained_since(id, topic, offset.committed_at);
      if (!since || turn.now() - *since < settings_.offsets_retention || is_pending(id, partition))
        continue;
      if (since != offset.committed_at) change.cause = OffsetsChanged::Cause::expired_when_empty;
      change.offsets.emplace(partition, offset);
    }
    if (!change.offsets.empty()) expired.push_back(std::move(change));
  }
  for (const OffsetsChanged& each : expired) delete_offsets(turn, each);
}

void Coordinator::forget_offsets(Context& context, Host& host,
                                 const std::vector<PartitionId>& partitions) {
  Turn turn{context, settings_, host, deferred_};
  std::map<GroupId, CommittedOffsets> deleted;
  const auto take = [&](GroupId id, const CommittedOffsets& offsets) {
    for (const PartitionId partition : partitions) {
      if (const auto entry = offsets.find(partition); entry != offsets.end())
        deleted[id].insert(*entry);
    }
  };
  for (const auto& [id, offsets] : offsets_) take(id, offsets);
  for (const PendingOffsets& each : pending_) take(each.group, each.offsets);
  for (const auto& [id, offsets] : deleted)
    delete_offsets(
        turn, {.group = id, .cause = OffsetsChanged::Cause::topic_deleted, .offsets = offsets});
}

// Before 4.0 they left its memory whether or not the log took the tombstones.
void Coordinator::delete_offsets(Turn& turn, const OffsetsChanged& deleted) {
  const GroupId id = deleted.group;
  const auto goes = [&](const auto& each) { return deleted.offsets.contains(each.first); };
  DeletedOffsets tombstones{.ends_group = state_of(id) == State::empty && offsets_.contains(id) &&
                                          std::ranges::all_of(offsets_.at(id), goes)};
  for (const auto& [partition, offset] : deleted.offsets) tombstones.partitions.insert(partition);
  if (turn.write({id, tombstones}) != Error::none && settings_.defers_answers) return;
  apply(id, tombstones);
  turn.context().observe(deleted);
}

void Coordinator::apply(GroupId id, const DeletedOffsets& deleted) {
  for (const PartitionId partition : deleted.partitions) {
    offsets_[id].erase(partition);
    for (PendingOffsets& each : pending_) {
      if (each.group == id) each.offsets.erase(partition);
    }
  }
  if (offsets_[id].empty()) offsets_.erase(id);
  if (!deleted.ends_group) return;
  classic_groups_.erase(id);
  consumer_groups_.erase(id);
}

}  // namespace highwater::group
