// What an operator can ask of a group's coordinator.
#include <set>

#include "kafka/coordinator/coordinator.hpp"

namespace highwater::group {

// A commit makes a group, even while its transaction is open.
bool Coordinator::exists(GroupId id) const {
  return classic_groups_.contains(id) ||
         (consumer_groups_.contains(id) && consumer_groups_.at(id).exists()) ||
         (offsets_.contains(id) && !offsets_.at(id).empty()) || !pending_of(id).empty();
}

DescribeGroupsResponse Coordinator::describe(GroupId id) const {
  if (!exists(id)) return {Error::none, name_of(State::empty)};
  GroupContents contents;
  if (classic_groups_.contains(id)) {
    contents.record = classic_groups_.at(id).record();
  } else if (consumer_groups_.contains(id) && consumer_groups_.at(id).exists()) {
    contents.record = consumer_groups_.at(id).record();
  }
  return {Error::none, name_of(state_of(id)),
          std::make_shared<const GroupContents>(std::move(contents))};
}

void Coordinator::list_groups(ListGroupsResponse& list) const {
  std::set<GroupId> ids;
  for (const GroupId id : groups()) ids.insert(id);
  for (const auto& [id, offsets] : offsets_) ids.insert(id);
  for (const PendingOffsets& each : pending_) ids.insert(each.group);
  for (const GroupId id : ids) {
    if (exists(id)) list.groups.emplace_back(id, describe(id));
  }
}

// Offsets of an open transaction go too, or its marker would bring the group back.
Error Coordinator::delete_group(Turn& turn, GroupId id) {
  if (!exists(id)) return Error::group_id_not_found;
  if (state_of(id) != State::empty) return Error::non_empty_group;
  DeletedOffsets tombstones{pending_of(id), true};
  for (const auto& [partition, offset] : offsets_[id]) tombstones.partitions.insert(partition);
  return erase(turn, id, tombstones);
}

OffsetDeleteResponse Coordinator::delete_offsets(Turn& turn, const OffsetDeleteRequest& request) {
  const GroupId id = request.from.group;
  if (!exists(id)) return {Error::group_id_not_found};
  if (classic_groups_.contains(id) && classic_groups_.at(id).has_other_protocol())
    return {Error::non_empty_group};
  OffsetDeleteResponse response;
  DeletedOffsets tombstones;
  for (const PartitionId partition : request.partitions) {
    const TopicId topic = turn.context().names().places[raw(partition)].topic;
    const auto reads_it = [&](const auto& groups) {
      return groups.contains(id) && groups.at(id).subscribes_to(topic);
    };
    if (reads_it(classic_groups_) || reads_it(consumer_groups_)) {
      response.subscribed.insert(partition);
    } else if (offsets_[id].contains(partition) || is_pending(id, partition)) {
      tombstones.partitions.insert(partition);
    }
  }
  if (!tombstones.partitions.empty()) response.error = erase(turn, id, tombstones);
  return response;
}

Error Coordinator::erase(Turn& turn, GroupId id, const DeletedOffsets& tombstones) {
  OffsetsChanged deleted{id, OffsetsChanged::Cause::deleted};
  for (const auto& entry : offsets_[id]) {
    if (tombstones.partitions.contains(entry.first)) deleted.offsets.insert(entry);
  }
  if (const Error error = turn.write({id, tombstones}); error != Error::none) return error;
  apply(id, tombstones);
  if (!deleted.offsets.empty()) turn.context().observe(deleted);
  return Error::none;
}

}  // namespace highwater::group
