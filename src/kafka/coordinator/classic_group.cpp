// A classic group's members, and their sessions.
#include "kafka/coordinator/classic_group.hpp"

#include <algorithm>

namespace highwater::group {

ClassicGroup::ClassicGroup(GroupId id, const ClassicGroupRecord& record, Instant now)
    : id_(id),
      state_(record.members.empty() ? State::empty : State::stable),
      generation_(record.generation),
      assignor_(record.assignor),
      leader_(record.leader),
      emptied_at_(record.emptied_at) {
  for (const ClassicGroupRecord::Member& stored : record.members) {
    members_.push_back({stored.subscriber,
                        {assignor_},
                        stored.session_timeout,
                        stored.rebalance_timeout,
                        stored.assignment,
                        stored.as_written});
    members_.back().renew_session(now);
  }
}

ClassicGroupRecord ClassicGroup::record() const {
  ClassicGroupRecord record{generation_, assignor_, leader_, {}, emptied_at_};
  for (const Member& member : members_) {
    record.members.push_back({member.subscriber, member.session_timeout, member.rebalance_timeout,
                              member.assignment, member.as_written});
  }
  return record;
}

bool ClassicGroup::subscribes_to(TopicId topic) const {
  return std::ranges::any_of(
      members_, [topic](const Member& each) { return contains(each.subscriber.topics, topic); });
}

// Only a consumer's metadata is opened for its topics.
bool ClassicGroup::has_other_protocol() const {
  return !members_.empty() && std::ranges::all_of(members_, [](const Member& each) {
    return each.subscriber.protocols != Opaque{} && each.subscriber.topics.empty();
  });
}

ClassicGroup::Member* ClassicGroup::find(const MemberId& id) {
  const auto member = std::ranges::find(members_, id, &Member::id);
  return member == members_.end() ? nullptr : &*member;
}

ClassicGroup::Member* ClassicGroup::find(InstanceId instance) {
  const auto member = std::ranges::find_if(
      members_, [instance](const Member& each) { return each.subscriber.instance == instance; });
  return member == members_.end() ? nullptr : &*member;
}

// ClassicGroup.validateMember
Error ClassicGroup::check_member(const Credentials& from) {
  if (from.instance) {
    const Member* holder = find(*from.instance);
    if (holder == nullptr) return Error::unknown_member_id;
    if (holder->id() != from.member) return Error::fenced_instance_id;
  }
  return from.member && find(*from.member) != nullptr ? Error::none : Error::unknown_member_id;
}

Error ClassicGroup::check_generation(const Credentials& from) {
  if (const Error error = check_member(from); error != Error::none) return error;
  return from.generation == generation_ ? Error::none : Error::illegal_generation;
}

Duration ClassicGroup::rebalance_timeout() const {
  Duration longest{};
  for (const Member& member : members_) longest = std::max(longest, member.rebalance_timeout);
  return longest;
}

void ClassicGroup::settle(Turn& turn, std::optional<Caller>& caller, Message&& response) {
  if (caller) turn.answer(*std::exchange(caller, std::nullopt), std::move(response));
}

// This is how members hear of a rebalance.
void ClassicGroup::heartbeat(Turn& turn, Caller caller, const Credentials& from) {
  if (const Error error = check_generation(from); error != Error::none) {
    turn.answer(caller, HeartbeatResponse{error});
    return;
  }
  find(*from.member)->renew_session(turn.now());
  const bool must_rejoin = state_ == State::preparing_rebalance;
  turn.answer_once_committed(
      caller, HeartbeatResponse{must_rejoin ? Error::rebalance_in_progress : Error::none});
}

// While the group waits for its members to rejoin, they may still commit what they have done.
Error ClassicGroup::admit_commit(Instant now, const Credentials& from) {
  if (const Error error = check_generation(from); error != Error::none) return error;
  if (state_ == State::completing_rebalance) return Error::rebalance_in_progress;
  find(*from.member)->renew_session(now);
  return Error::none;
}

void ClassicGroup::leave(Turn& turn, Caller caller, Credentials from) {
  // An operator names a static member by its instance alone.
  if (const Member* holder = from.instance && !from.member ? find(*from.instance) : nullptr)
    from.member = holder->id();
  const bool was_pending = from.member && pending_.erase(*from.member) > 0;
  const Error error = was_pending ? Error::none : check_member(from);
  if (error == Error::none) {
    if (!was_pending) evict(turn, *from.member, GroupEvent::Kind::member_left);
    go_on_without_some(turn);
  }
  turn.answer_once_committed(caller, LeaveGroupResponse{error});
}

void ClassicGroup::evict(Turn& turn, MemberId id, GroupEvent::Kind why) {
  turn.observe(id_, why, id);
  Member& member = *find(id);
  settle(turn, member.joining, JoinGroupResponse{Error::unknown_member_id});
  settle(turn, member.syncing, SyncGroupResponse{Error::unknown_member_id});
  members_.erase(members_.begin() + (&member - members_.data()));
  if (leader_ == id) leader_ = members_.empty() ? std::nullopt : std::optional{members_[0].id()};
}

void ClassicGroup::go_on_without_some(Turn& turn) {
  if (state_ != State::empty) rebalance(turn);
}

Instant ClassicGroup::next_deadline() const {
  Instant next = std::min(join_deadline_, sync_deadline_);
  for (const Member& member : members_) next = std::min(next, member.expires_at);
  for (const auto& [id, until] : pending_) next = std::min(next, until);
  return next;
}

void ClassicGroup::expire(Turn& turn) {
  expire_sessions(turn);
  if (join_deadline_ <= turn.now()) end_join_wait(turn);
  if (sync_deadline_ <= turn.now()) expire_syncs(turn);
}

// Only silence ends a session: a closed connection does not. A member that waits for the
// coordinator's answer cannot be expected to speak.
void ClassicGroup::expire_sessions(Turn& turn) {
  std::vector<MemberId> expired;
  for (Member& member : members_) {
    if (member.expires_at > turn.now()) continue;
    member.expires_at = never;
    if (member.is_new || (!member.joining && !member.syncing)) expired.push_back(member.id());
  }
  for (const MemberId& id : expired) evict(turn, id, GroupEvent::Kind::session_expired);
  if (!expired.empty()) go_on_without_some(turn);

  const auto overdue = [&](const auto& entry) { return entry.second <= turn.now(); };
  for (auto entry = std::ranges::find_if(pending_, overdue); entry != pending_.end();
       entry = std::ranges::find_if(pending_, overdue)) {
    pending_.erase(entry);
    complete_join_if_all_joined(turn);
  }
}

void ClassicGroup::unload(Turn& turn) {
  for (Member& member : members_) {
    settle(turn, member.joining, JoinGroupResponse{Error::not_coordinator});
    settle(turn, member.syncing, SyncGroupResponse{Error::not_coordinator});
  }
}

}  // namespace highwater::group
