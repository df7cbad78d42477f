// The second half of a classic rebalance, in which the leader's assignment is stored and handed
// out.
#include <algorithm>

#include "kafka/coordinator/classic_group.hpp"

namespace highwater::group {

void ClassicGroup::sync(Turn& turn, Caller caller, const SyncGroupRequest& request) {
  Error error = check_generation(request.from);
  if (error == Error::none && state_ == State::preparing_rebalance)
    error = Error::rebalance_in_progress;
  if (error != Error::none) {
    turn.answer(caller, SyncGroupResponse{error});
    return;
  }
  Member& member = *find(*request.from.member);
  member.owes_sync = false;
  if (std::ranges::none_of(members_, &Member::owes_sync)) sync_deadline_ = never;
  if (state_ == State::stable) {
    turn.answer(caller, SyncGroupResponse{Error::none, member.assignment, member.as_written});
    return;
  }
  settle(turn, member.syncing, SyncGroupResponse{Error::rebalance_in_progress});
  member.syncing = caller;
  if (leader_ != member.id()) return;

  for (Member& each : members_) {
    const auto share = request.assignment.find(each.id());
    each.assignment = share != request.assignment.end() ? share->second : PartitionSet{};
    each.as_written =
        request.as_written.contains(each.id()) ? request.as_written.at(each.id()) : Opaque{};
  }
  const StoredGroup stored{id_, generation_};
  if (error = turn.write({id_, record()}); error == Error::none) {
    turn.report_once_committed(stored);
  } else {
    on_stored(turn, stored, error);
  }
}

// Nobody is told an assignment before it is committed, so a new coordinator knows them all.
void ClassicGroup::on_stored(Turn& turn, const StoredGroup& stored, Error error) {
  if (stored.renamed) {
    finish_replacing(turn, *stored.renamed, error);
  } else if (state_ == State::completing_rebalance && stored.generation == generation_) {
    answer_syncs(turn, error);
    if (error == Error::none) {
      state_ = State::stable;
    } else {
      rebalance(turn);
    }
  }
}

void ClassicGroup::answer_syncs(Turn& turn, Error error) {
  for (Member& member : members_) {
    if (error != Error::none) {
      member.assignment.clear();
      member.as_written = {};
    }
    if (member.syncing) member.renew_session(turn.now());
    settle(turn, member.syncing, SyncGroupResponse{error, member.assignment, member.as_written});
  }
}

void ClassicGroup::expire_syncs(Turn& turn) {
  std::vector<MemberId> absent;
  for (const Member& member : members_) {
    if (member.owes_sync) absent.push_back(member.id());
  }
  for (const MemberId& id : absent) evict(turn, id, GroupEvent::Kind::rebalance_timeout);
  sync_deadline_ = never;
  if (!absent.empty()) rebalance(turn);
}

}  // namespace highwater::group
