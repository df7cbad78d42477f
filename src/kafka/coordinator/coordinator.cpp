#include "kafka/coordinator/coordinator.hpp"

#include "sim/assert.hpp"

namespace highwater::group {
namespace {

template <class Map>
auto* group_in(Map& groups, GroupId id) {
  const auto entry = groups.find(id);
  return entry == groups.end() ? nullptr : &entry->second;
}

void merge_offsets(CommittedOffsets& offsets, const CommittedOffsets& later) {
  for (const auto& [partition, offset] : later) offsets[partition] = offset;
}

}  // namespace

CommittedOffsets Coordinator::stamped(CommittedOffsets offsets, const Turn& turn) {
  for (auto entry = offsets.begin(); entry != offsets.end();) {
    entry->second.committed_at = turn.now();
    entry = turn.metadata().find(entry->first) == nullptr ? offsets.erase(entry) : std::next(entry);
  }
  return offsets;
}

void Coordinator::replay(const GroupWrite& write, Instant now, Offset at) {
  const GroupId id = write.group;
  if (write.transaction) {
    pending_.push_back({write.transaction->id, id, std::get<CommittedOffsets>(write.content), at});
    return;
  }
  std::visit(Overloaded{
                 [&](const CommittedOffsets& offsets) { merge_offsets(offsets_[id], offsets); },
                 [&](const DeletedOffsets& deleted) { apply(id, deleted); },
                 [&](const ClassicGroupRecord& record) {
                   consumer_groups_.erase(id);
                   classic_groups_.insert_or_assign(id, ClassicGroup{id, record, now});
                 },
                 [&](const ConsumerGroupRecord& record) {
                   classic_groups_.erase(id);
                   consumer_groups_.insert_or_assign(
                       id, ConsumerGroup{id, record, now, settings_.consumer_session_timeout});
                 },
             },
             write.content);
}

std::vector<GroupId> Coordinator::groups() const {
  std::vector<GroupId> ids;
  ids.reserve(classic_groups_.size() + consumer_groups_.size());
  for (const auto& [id, group] : classic_groups_) ids.push_back(id);
  for (const auto& [id, group] : consumer_groups_) ids.push_back(id);
  return ids;
}

State Coordinator::state_of(GroupId group) const {
  if (const auto* classic = group_in(classic_groups_, group)) return classic->state();
  const auto* modern = group_in(consumer_groups_, group);
  return modern != nullptr ? modern->state() : State::empty;
}

void Coordinator::serve(Context& context, Host& host, Caller caller, const Message& request) {
  Turn turn{context, settings_, host, deferred_};
  const auto classic = [&](const Credentials& from) {
    ClassicGroup* group = group_in(classic_groups_, from.group);
    if (group == nullptr)
      turn.answer(caller, error_response(api_of(request), Error::unknown_member_id));
    return group;
  };
  std::visit(
      Overloaded{
          [&](const JoinGroupRequest& asked) { join(turn, caller, asked); },
          [&](const SyncGroupRequest& asked) {
            if (auto* group = classic(asked.from)) group->sync(turn, caller, asked);
          },
          [&](const HeartbeatRequest& asked) {
            if (auto* group = classic(asked.from)) group->heartbeat(turn, caller, asked.from);
          },
          [&](const LeaveGroupRequest& asked) {
            if (auto* group = classic(asked.from)) group->leave(turn, caller, asked.from);
          },
          [&](const ConsumerGroupHeartbeatRequest& asked) { heartbeat(turn, caller, asked); },
          [&](const OneOf<OffsetCommitRequest, TxnOffsetCommitRequest> auto& asked) {
            commit(turn, caller, asked);
          },
          [&](const OffsetFetchRequest& asked) { fetch(turn, caller, asked); },
          [&](const DescribeGroupsRequest& asked) {
            turn.answer(caller, describe(asked.from.group));
          },
          [&](const DeleteGroupsRequest& asked) {
            turn.answer_once_committed(caller,
                                       DeleteGroupsResponse{delete_group(turn, asked.from.group)});
          },
          [&](const OffsetDeleteRequest& asked) {
            turn.answer_once_committed(caller, delete_offsets(turn, asked));
          },
          [](const auto&) { HW_UNREACHABLE(); },
      },
      request);
}

void Coordinator::join(Turn& turn, Caller caller, const JoinGroupRequest& request) {
  const GroupId id = request.group;
  if (request.session_timeout < settings_.min_session_timeout ||
      request.session_timeout > settings_.max_session_timeout) {
    turn.answer(caller, JoinGroupResponse{Error::invalid_session_timeout});
  } else if (request.has_member_id && !classic_groups_.contains(id)) {
    turn.answer(caller, JoinGroupResponse{Error::unknown_member_id});
  } else if (consumer_groups_.contains(id) && state_of(id) != State::empty) {
    turn.answer(caller, JoinGroupResponse{Error::inconsistent_group_protocol});
  } else {
    consumer_groups_.erase(id);
    const auto [group, is_new] = classic_groups_.try_emplace(id, id);
    if (is_new) std::ignore = turn.write({id, ClassicGroupRecord{}});
    group->second.join(turn, caller, request);
  }
}

// A group changes its protocol only while it is empty, as under
// group.consumer.migration.policy=disabled.
void Coordinator::heartbeat(Turn& turn, Caller caller,
                            const ConsumerGroupHeartbeatRequest& request) {
  const GroupId id = request.from.group;
  if (classic_groups_.contains(id) &&
      (state_of(id) != State::empty || request.from.generation != joining_epoch)) {
    turn.answer(caller, ConsumerGroupHeartbeatResponse{Error::group_id_not_found});
    return;
  }
  classic_groups_.erase(id);
  consumer_groups_.try_emplace(id, id).first->second.heartbeat(turn, caller, request);
}

// Whoever claims no generation may set the offsets of a group that has no members, or does not
// exist. Under KIP-848 a consumer has a member id even if it picks its partitions itself.
bool Coordinator::needs_no_member(const Credentials& from) const {
  return from.generation < Generation{} && state_of(from.group) == State::empty;
}

void Coordinator::commit(Turn& turn, Caller caller, const OffsetCommitRequest& request) {
  const GroupId id = request.from.group;
  Error error = Error::group_id_not_found;
  if (needs_no_member(request.from)) {
    error = Error::none;
  } else if (request.from.is_anonymous()) {
    error = Error::unknown_member_id;
  } else if (auto* classic = group_in(classic_groups_, id)) {
    error = classic->admit_commit(turn.now(), request.from);
  } else if (const auto* modern = group_in(consumer_groups_, id);
             modern != nullptr && modern->exists()) {
    error = modern->admit_commit(request);
  }
  const CommittedOffsets offsets = stamped(request.partitions, turn);
  // KafkaApis takes the others all the same.
  const Error outcome =
      offsets.size() < request.partitions.size() ? Error::unknown_topic_or_partition : Error::none;
  if (error == Error::none) error = offsets.empty() ? outcome : turn.write({id, offsets});
  if (error != Error::none) {
    turn.answer(caller, OffsetCommitResponse{error});
    return;
  }
  if (request.is_reset)
    turn.context().observe(OffsetsChanged{id, OffsetsChanged::Cause::reset, offsets});
  if (settings_.defers_answers) {
    merge_offsets(offsets_[id], offsets);
    turn.answer_once_committed(caller, OffsetCommitResponse{outcome});
  } else {
    turn.answer_commit(caller, id, offsets, OffsetCommitResponse{outcome});
  }
}

void Coordinator::fetch(Turn& turn, Caller caller, const OffsetFetchRequest& request) {
  const GroupId id = request.from.group;
  const auto* modern = group_in(consumer_groups_, id);
  const bool is_of_member = !request.from.is_anonymous() && modern != nullptr && modern->exists();
  OffsetFetchResponse response{is_of_member ? modern->admit_fetch(request.from) : Error::none};
  const auto is_unstable = [&](PartitionId partition) { return is_pending(id, partition); };
  if (request.requires_stable && !request.takes_the_rest && response.error == Error::none &&
      std::ranges::any_of(request.partitions, is_unstable))
    response.error = Error::unstable_offset_commit;
  if (response.error != Error::none) {
    turn.answer(caller, std::move(response));
    return;
  }
  if (request.requires_stable && request.takes_the_rest) response.unstable = pending_of(id);
  const CommittedOffsets& known = offsets_[id];
  if (request.partitions.empty()) response.partitions = known;  // as an admin client asks for all
  for (const PartitionId partition : request.partitions) {
    if (const auto entry = known.find(partition); entry != known.end())
      response.partitions.insert(*entry);
  }
  turn.answer_once_committed(caller, std::move(response));
}

// A write that times out is not undone: like a producer's, it may yet commit.
void Coordinator::advance(Context& context, Host& host) {
  Turn turn{context, settings_, host, deferred_};
  for (auto& [id, group] : classic_groups_) {
    if (group.next_deadline() <= turn.now()) group.expire(turn);
  }
  for (auto& [id, group] : consumer_groups_) {
    if (group.next_deadline() <= turn.now()) group.expire(turn);
  }
  if (next_check_ <= turn.now()) expire_offsets(turn);
  while (!deferred_.empty()) {
    const bool committed = deferred_.front().until <= host.high_watermark();
    if (!committed && deferred_.front().deadline > turn.now()) break;
    complete(turn, deferred_.pop_front(),
             committed ? Error::none : Error::coordinator_not_available);
  }
}

void Coordinator::complete(Turn& turn, Deferred deferred, Error error) {
  if (const auto* stored = std::get_if<StoredGroup>(&deferred.what)) {
    // GroupMetadataManager.storeGroup had the members rejoin when its write timed out.
    const bool rejoins = error != Error::none && !settings_.defers_answers;
    if (ClassicGroup* group = group_in(classic_groups_, stored->group))
      group->on_stored(turn, *stored, rejoins ? Error::rebalance_in_progress : error);
    return;
  }
  auto& [caller, response, group, offsets] = std::get<Deferred::Answer>(deferred.what);
  if (error == Error::none && !offsets.empty()) merge_offsets(offsets_[group], offsets);
  turn.answer(caller,
              error == Error::none ? std::move(response) : error_response(api_of(response), error));
}

Instant Coordinator::next_deadline() const {
  Instant next = deferred_.empty() ? never : deferred_.front().deadline;
  if (!offsets_.empty()) next = std::min(next, next_check_);
  for (const auto& [id, group] : classic_groups_) next = std::min(next, group.next_deadline());
  for (const auto& [id, group] : consumer_groups_) next = std::min(next, group.next_deadline());
  return next;
}

void Coordinator::unload(Context& context, Host& host) {
  Turn turn{context, settings_, host, deferred_};
  for (auto& [id, group] : classic_groups_) group.unload(turn);
  for (Deferred& deferred : std::exchange(deferred_, {})) {
    if (std::holds_alternative<Deferred::Answer>(deferred.what))
      complete(turn, std::move(deferred), Error::not_coordinator);
  }
}

}  // namespace highwater::group
