// What an operator can ask of a group's coordinator.
#include <set>

#include "kafka/coordinator/coordinator.hpp"

namespace highwater::group {

DescribeGroupsResponse Coordinator::describe(GroupId id) const {
  const auto holding = [&](auto record) {
    return DescribeGroupsResponse{
        Error::none, name_of(state_of(id)),
        std::make_shared<const GroupContents>(GroupContents{std::move(record)})};
  };
  if (classic_groups_.contains(id)) return holding(classic_groups_.at(id).record());
  if (consumer_groups_.contains(id) && consumer_groups_.at(id).exists())
    return holding(consumer_groups_.at(id).record());
  if (offsets_.contains(id) && !offsets_.at(id).empty()) return holding(std::monostate{});
  return {Error::none, name_of(State::empty)};
}

void Coordinator::list_groups(ListGroupsResponse& list) const {
  std::set<GroupId> ids;
  for (const GroupId id : groups()) ids.insert(id);
  for (const auto& [id, offsets] : offsets_) ids.insert(id);
  for (const GroupId id : ids) {
    if (DescribeGroupsResponse group = describe(id); group.contents)
      list.groups.emplace_back(id, std::move(group));
  }
}

Error Coordinator::delete_group(Turn& turn, GroupId id) {
  if (!describe(id).contents) return Error::group_id_not_found;
  if (state_of(id) != State::empty) return Error::non_empty_group;
  return erase(turn, {id, OffsetsChanged::Cause::deleted, offsets_[id]}, true);
}

OffsetDeleteResponse Coordinator::delete_offsets(Turn& turn, const OffsetDeleteRequest& request) {
  const GroupId id = request.from.group;
  if (!describe(id).contents) return {Error::group_id_not_found};
  OffsetDeleteResponse response;
  OffsetsChanged deleted{id, OffsetsChanged::Cause::deleted};
  for (const PartitionId partition : request.partitions) {
    const TopicId topic = turn.context().names().places[raw(partition)].topic;
    const auto reads_it = [&](const auto& groups) {
      return groups.contains(id) && groups.at(id).subscribes_to(topic);
    };
    if (reads_it(classic_groups_) || reads_it(consumer_groups_)) {
      response.subscribed.insert(partition);
    } else if (offsets_[id].contains(partition)) {
      deleted.offsets.emplace(partition, offsets_[id].at(partition));
    }
  }
  if (!deleted.offsets.empty()) response.error = erase(turn, deleted, false);
  return response;
}

Error Coordinator::erase(Turn& turn, const OffsetsChanged& deleted, bool ends_group) {
  DeletedOffsets tombstones{.ends_group = ends_group};
  for (const auto& [partition, offset] : deleted.offsets) tombstones.partitions.insert(partition);
  if (const Error error = turn.write({deleted.group, tombstones}); error != Error::none)
    return error;
  apply(deleted.group, tombstones);
  if (!deleted.offsets.empty()) turn.context().observe(deleted);
  return Error::none;
}

}  // namespace highwater::group
