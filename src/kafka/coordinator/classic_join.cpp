// The first half of a classic rebalance, in which the members gather.
#include <algorithm>
#include <map>

#include "kafka/coordinator/classic_group.hpp"

namespace highwater::group {
namespace {

// GroupCoordinatorConfig.CLASSIC_GROUP_NEW_MEMBER_JOIN_TIMEOUT_MS
constexpr Duration new_member_join_timeout = 5min;

}  // namespace

void ClassicGroup::join(Turn& turn, Caller caller, JoinGroupRequest request) {
  if (!supports(request.assignors)) {
    turn.answer(caller, JoinGroupResponse{Error::inconsistent_group_protocol});
    return;
  }
  Subscriber& subscriber = request.subscriber;
  if (request.has_member_id) {
    if (pending_.erase(subscriber.id) > 0) {
      admit(turn, caller, request);
    } else {
      rejoin(turn, caller, request);
    }
    return;
  }
  subscriber.id.uuid = turn.context().random().next();
  if (!subscriber.instance && request.knows_member_id_required) {
    // So that a client which gives up and tries again leaves no member behind (KIP-394).
    pending_[subscriber.id] = turn.now() + request.session_timeout;
    turn.answer(caller, JoinGroupResponse{Error::member_id_required, subscriber.id});
  } else if (Member* known = subscriber.instance ? find(*subscriber.instance) : nullptr) {
    replace_static(turn, caller, *known, request);
  } else {
    admit(turn, caller, request);
  }
}

bool ClassicGroup::supports(const AssignorList& assignors) const {
  return std::ranges::any_of(assignors, [this](Assignor assignor) {
    return std::ranges::all_of(
        members_, [assignor](const Member& each) { return contains(each.assignors, assignor); });
  });
}

// Each member votes for its favourite among those that all of them have.
Assignor ClassicGroup::vote() const {
  std::map<Assignor, int> votes;
  for (const Assignor assignor : members_.front().assignors) {
    if (supports({assignor})) votes[assignor] = 0;
  }
  const auto stands = [&](Assignor assignor) { return votes.contains(assignor); };
  for (const Member& member : members_) ++votes[*std::ranges::find_if(member.assignors, stands)];
  return std::ranges::max_element(votes, {}, &decltype(votes)::value_type::second)->first;
}

void ClassicGroup::await_join(Turn& turn, Caller caller, Member& member,
                              const JoinGroupRequest& request) {
  // An earlier request came on a connection that the client has given up.
  settle(turn, member.joining, JoinGroupResponse{Error::rebalance_in_progress});
  member.subscriber = request.subscriber;
  member.assignors = request.assignors;
  member.session_timeout = request.session_timeout;
  member.rebalance_timeout = request.rebalance_timeout;
  member.joining = caller;
}

void ClassicGroup::admit(Turn& turn, Caller caller, const JoinGroupRequest& request) {
  members_.push_back({.expires_at = turn.now() + new_member_join_timeout, .is_new = true});
  await_join(turn, caller, members_.back(), request);
  if (!leader_) leader_ = request.subscriber.id;
  if (initial_delay_) initial_delay_->member_added = true;
  rebalance(turn);
}

// A member that asks for nothing new has only missed the answer, and gets it again. The leader of a
// stable group does not: rejoining is how it says that the topics have changed.
void ClassicGroup::rejoin(Turn& turn, Caller caller, const JoinGroupRequest& request) {
  const Subscriber& subscriber = request.subscriber;
  if (const Error error = check_member({id_, subscriber.id, subscriber.instance});
      error != Error::none) {
    turn.answer(caller, JoinGroupResponse{error});
    return;
  }
  Member& member = *find(subscriber.id);
  const bool unchanged = member.subscriber == subscriber && member.assignors == request.assignors;
  if (unchanged && (state_ == State::completing_rebalance ||
                    (state_ == State::stable && leader_ != subscriber.id))) {
    turn.answer(caller, join_response(member));
    return;
  }
  await_join(turn, caller, member, request);
  rebalance(turn);
}

// The new process takes over the old one's place, and in a stable group its partitions (KIP-345).
void ClassicGroup::replace_static(Turn& turn, Caller caller, Member& member,
                                  const JoinGroupRequest& request) {
  // A cooperative member that has had to let go of a partition rejoins, so that another can have
  // it. Its new process does not know that, and Kafka leaves the partition to nobody.
  const bool owes_rejoin = turn.settings().fixes.has(Fix::static_member_strands_partition) &&
                           assignor_ == Assignor::cooperative_sticky &&
                           !std::ranges::includes(member.assignment, member.subscriber.owned);
  const std::pair renamed{member.id(), request.subscriber.id};
  rename(turn, member, renamed.second);
  await_join(turn, caller, member, request);
  member.renew_session(turn.now());
  if (state_ != State::stable || vote() != assignor_ || owes_rejoin) {
    rebalance(turn);
  } else if (const Error error = turn.write({id_, record()}); error != Error::none) {
    finish_replacing(turn, renamed, error);
  } else {
    turn.report_once_committed({id_, generation_, renamed});
  }
}

void ClassicGroup::rename(Turn& turn, Member& member, const MemberId& id) {
  settle(turn, member.joining, JoinGroupResponse{Error::fenced_instance_id});
  settle(turn, member.syncing, SyncGroupResponse{Error::fenced_instance_id});
  if (leader_ == member.id()) leader_ = id;
  member.subscriber.id = id;
}

void ClassicGroup::finish_replacing(Turn& turn, const std::pair<MemberId, MemberId>& renamed,
                                    Error error) {
  Member* member = find(renamed.second);
  if (member == nullptr || !member->joining) return;
  if (error != Error::none) {
    settle(turn, member->joining, JoinGroupResponse{error});
    rename(turn, *member, renamed.first);
    member->renew_session(turn.now());
    return;
  }
  turn.observe(id_, GroupEvent::Kind::static_member_returned, member->id());
  JoinGroupResponse response = join_response(*member);
  response.skip_assignment = true;
  for (const Member& each : members_)
    response.assigned.insert(each.assignment.begin(), each.assignment.end());
  // Before KIP-814 a leader was told that it was none, and so stopped watching its members' topics.
  if (!turn.settings().static_leader_skips) response.members.clear();
  settle(turn, member->joining, std::move(response));
}

JoinGroupResponse ClassicGroup::join_response(const Member& member) const {
  JoinGroupResponse response{Error::none, member.id(), generation_, assignor_};
  response.leader = leader_;
  if (leader_ != member.id()) return response;
  for (const Member& each : members_) response.members.push_back(each.subscriber);
  return response;
}

// maybePrepareRebalanceOrCompleteJoin
void ClassicGroup::rebalance(Turn& turn) {
  if (state_ == State::completing_rebalance) answer_syncs(turn, Error::rebalance_in_progress);
  if (state_ == State::empty) {
    const Duration delay = turn.settings().initial_rebalance_delay;
    initial_delay_ = {std::max(rebalance_timeout() - delay, Duration{})};
    // Even a delay of zero takes a timer, so requests that have come together make one generation.
    join_deadline_ = turn.now() + std::max<Duration>(delay, 1ms);
  } else if (state_ != State::preparing_rebalance) {
    join_deadline_ = turn.now() + rebalance_timeout();
  }
  state_ = State::preparing_rebalance;
  sync_deadline_ = never;
  complete_join_if_all_joined(turn);
}

void ClassicGroup::complete_join_if_all_joined(Turn& turn) {
  const auto has_joined = [](const Member& member) { return member.joining.has_value(); };
  if (state_ == State::preparing_rebalance && !initial_delay_ && pending_.empty() &&
      std::ranges::all_of(members_, has_joined))
    complete_join(turn);
}

void ClassicGroup::end_join_wait(Turn& turn) {
  if (!initial_delay_ || !initial_delay_->member_added || initial_delay_->remaining == Duration{}) {
    complete_join(turn);
    return;
  }
  const Duration delay =
      std::min(turn.settings().initial_rebalance_delay, initial_delay_->remaining);
  initial_delay_ = {initial_delay_->remaining - delay};
  join_deadline_ = turn.now() + delay;
}

// A static member that has not rejoined stays, and is assigned partitions, until its session ends.
void ClassicGroup::complete_join(Turn& turn) {
  std::vector<MemberId> absent;
  for (const Member& member : members_) {
    if (!member.joining && !member.subscriber.instance) absent.push_back(member.id());
  }
  for (const MemberId& id : absent) evict(turn, id, GroupEvent::Kind::rebalance_timeout);
  initial_delay_.reset();
  if (!members_.empty() && !elect_joined_leader()) {
    join_deadline_ = turn.now() + rebalance_timeout();
    return;
  }
  join_deadline_ = never;
  generation_ = next(generation_);
  if (members_.empty()) {
    state_ = State::empty;
    emptied_at_ = turn.now();
    std::ignore = turn.write({id_, record()});  // if it fails, the next coordinator expires them
    return;
  }
  state_ = State::completing_rebalance;
  assignor_ = vote();
  sync_deadline_ = turn.now() + rebalance_timeout();
  for (Member& member : members_) {
    settle(turn, member.joining, join_response(member));
    member.renew_session(turn.now());
    member.is_new = false;
    member.owes_sync = true;
  }
}

bool ClassicGroup::elect_joined_leader() {
  if (find(*leader_)->joining) return true;
  const auto joined = std::ranges::find_if(
      members_, [](const Member& member) { return member.joining.has_value(); });
  if (joined != members_.end()) leader_ = joined->id();
  return joined != members_.end();
}

}  // namespace highwater::group
