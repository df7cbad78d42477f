#include "kafka/coordinator/consumer_group.hpp"

#include <algorithm>

#include "kafka/coordinator/reconciliation.hpp"

namespace highwater::group {
namespace {

// CoordinatorTimerImpl tries a timeout again this long after its write has failed.
constexpr Duration fence_retry_backoff = 500ms;

// Null if there is none.
const ConsumerGroupRecord::Member* member_in(const ConsumerGroupRecord& group,
                                             const std::optional<MemberId>& id) {
  const auto member = std::ranges::find(group.members, id, &ConsumerGroupRecord::Member::id);
  return member == group.members.end() ? nullptr : &**member;
}

const ConsumerGroupRecord::Member* holder_in(const ConsumerGroupRecord& group,
                                             const std::optional<InstanceId>& instance) {
  if (!instance) return nullptr;
  const auto member =
      std::ranges::find(group.members, instance, &ConsumerGroupRecord::Member::instance);
  return member == group.members.end() ? nullptr : &**member;
}

ConsumerGroupRecord::Member& change_member(ConsumerGroupRecord& group, MemberId id) {
  return std::ranges::find(group.members, id, &ConsumerGroupRecord::Member::id)->change();
}

// The epoch before the present one will do from a member that has only missed an answer.
bool has_valid_epoch(const ConsumerGroupRecord::Member& member,
                     const ConsumerGroupHeartbeatRequest& request) {
  const Generation told = request.from.generation;
  if (told == member.epoch) return true;
  const auto is_assigned = [&](PartitionId id) { return member.assigned.contains(id); };
  return told < member.epoch && told == member.previous_epoch && request.owned &&
         std::ranges::all_of(*request.owned, is_assigned);
}

// Returns whether that calls for a new assignment. A static member that comes back does not.
bool subscribe(ConsumerGroupRecord& group, const ConsumerGroupHeartbeatRequest& request) {
  const Credentials& from = request.from;
  const auto* predecessor =
      from.generation == joining_epoch ? holder_in(group, from.instance) : nullptr;
  if (predecessor == nullptr && member_in(group, from.member) == nullptr)
    group.members.emplace_back(ConsumerGroupRecord::Member{*from.member, from.instance});
  ConsumerGroupRecord::Member& member =
      change_member(group, predecessor != nullptr ? predecessor->id : *from.member);
  if (predecessor != nullptr) {
    member.id = *from.member;
    member.epoch = member.previous_epoch = joining_epoch;
  }
  member.rebalance_timeout = request.rebalance_timeout;
  member.assignor = request.assignor;
  return std::exchange(member.topics, request.topics) != request.topics;
}

}  // namespace

ConsumerGroup::ConsumerGroup(GroupId id, ConsumerGroupRecord record, Instant now,
                             Duration session_timeout)
    : id_(id), record_(std::move(record)) {
  for (const auto& member : record_.members) {
    deadlines_[member->id] = {now + session_timeout,
                              member->revoking.empty() ? never : now + member->rebalance_timeout};
  }
}

State ConsumerGroup::state() const {
  if (record_.members.empty()) return State::empty;
  if (record_.epoch > record_.assignment_epoch) return State::assigning;
  const auto reconciled = [this](const auto& member) { return is_reconciled(record_, *member); };
  return std::ranges::all_of(record_.members, reconciled) ? State::stable : State::reconciling;
}

void ConsumerGroup::heartbeat(Turn& turn, Caller caller,
                              const ConsumerGroupHeartbeatRequest& request) {
  const Credentials& from = request.from;
  const bool leaves = from.generation < joining_epoch;
  Error error = check_sender(request);
  if (error == Error::none) error = leaves ? leave(turn, from) : advance(turn, request);
  if (error != Error::none) {
    turn.answer(caller, ConsumerGroupHeartbeatResponse{error});
    return;
  }
  ConsumerGroupHeartbeatResponse response{Error::none, from.generation,
                                          turn.settings().consumer_heartbeat_interval};
  if (!leaves) {
    const Member& member = *member_in(record_, from.member);
    deadlines_[member.id].session = turn.now() + turn.settings().consumer_session_timeout;
    response.member_epoch = member.epoch;
    for (const auto& [id, since] : member.assigned) response.assignment.insert(id);
  }
  turn.answer_once_committed(caller, std::move(response));
}

// Unlike under the classic protocol, a static member that has crashed keeps its successor out.
Error ConsumerGroup::check_sender(const ConsumerGroupHeartbeatRequest& request) const {
  const Credentials& from = request.from;
  const Member* holder = holder_in(record_, from.instance);
  if (from.generation == joining_epoch) {
    const bool is_taken = holder != nullptr && holder->epoch != static_leaving_epoch;
    return is_taken ? Error::unreleased_instance_id : Error::none;
  }
  if (!exists()) return Error::group_id_not_found;
  const Member* member = from.instance ? holder : member_in(record_, from.member);
  if (member == nullptr) return Error::unknown_member_id;
  if (member->id != from.member) return Error::fenced_instance_id;
  const bool passes = from.generation < joining_epoch || has_valid_epoch(*member, request);
  return passes ? Error::none : Error::fenced_member_epoch;
}

bool ConsumerGroup::is_at_rest(const Turn& turn,
                               const ConsumerGroupHeartbeatRequest& request) const {
  if (request.from.generation == joining_epoch) return false;
  const Member& member = *member_in(record_, request.from.member);
  return metadata_seen_ == turn.metadata().end_offset &&
         record_.epoch == record_.assignment_epoch && member.topics == request.topics &&
         is_reconciled(record_, member);
}

Error ConsumerGroup::advance(Turn& turn, const ConsumerGroupHeartbeatRequest& request) {
  if (is_at_rest(turn, request)) return Error::none;
  const Member* predecessor = holder_in(record_, request.from.instance);
  const bool returns = predecessor != nullptr && predecessor->epoch == static_leaving_epoch;
  const MemberId former_id = predecessor != nullptr ? predecessor->id : *request.from.member;
  ConsumerGroupRecord next = record_;
  update_epoch(next, turn.metadata(), subscribe(next, request));
  const Duration interval = turn.settings().consumer_assignment_interval;
  if (next.assignment_epoch < next.epoch &&
      (!next.assigned_at || *next.assigned_at + interval <= turn.now()))
    update_targets(next, turn.metadata(), turn.now());
  Member& member = change_member(next, *request.from.member);
  const ConsumerGroupRecord::Held was_revoking = member.revoking;
  reconcile(next, member, request.owned);
  const bool revokes_anew = member.revoking != was_revoking;
  const Instant revoke_by = member.revoking.empty() ? never : turn.now() + member.rebalance_timeout;

  if (const Error error = store(turn, std::move(next)); error != Error::none) return error;
  if (former_id != request.from.member) deadlines_.erase(former_id);
  metadata_seen_ = turn.metadata().end_offset;
  if (revokes_anew) deadlines_[*request.from.member].revocation = revoke_by;
  if (returns) turn.observe(id_, GroupEvent::Kind::static_member_returned, *request.from.member);
  return Error::none;
}

// A static member's partitions wait for it, until its session ends.
Error ConsumerGroup::leave(Turn& turn, const Credentials& from) {
  if (from.generation != static_leaving_epoch)
    return fence(turn, *from.member, GroupEvent::Kind::member_left);
  ConsumerGroupRecord next = record_;
  Member& member = change_member(next, *from.member);
  member.epoch = static_leaving_epoch;
  member.revoking.clear();
  for (auto& [id, since] : member.assigned) since = Generation{};
  const Error error = store(turn, std::move(next));
  if (error == Error::none) deadlines_[*from.member].revocation = never;
  return error;
}

Error ConsumerGroup::fence(Turn& turn, MemberId id, GroupEvent::Kind why) {
  ConsumerGroupRecord next = record_;
  std::erase_if(next.members, [&](const auto& member) { return member->id == id; });
  update_epoch(next, turn.metadata(), true);
  if (next.members.empty()) {
    next.assignment_epoch = next.epoch;
    next.assigned_at.reset();
  }
  const Error error = store(turn, std::move(next));
  if (error != Error::none) return error;
  deadlines_.erase(id);
  turn.observe(id_, why, id);
  return Error::none;
}

Error ConsumerGroup::store(Turn& turn, ConsumerGroupRecord next) {
  if (next == record_) return Error::none;
  if (const Error error = turn.write({id_, next}); error != Error::none) return error;
  record_ = std::move(next);

  return Error::none;
}

// An older epoch will do for partitions that the member has held ever since (KIP-1251).
Error ConsumerGroup::admit_commit(const OffsetCommitRequest& request) const {
  const Generation told = request.from.generation;
  const Member* member = member_in(record_, request.from.member);
  if (member == nullptr) return Error::unknown_member_id;
  if (told == member->epoch) return Error::none;
  const auto has_held = [&](const auto& entry) {
    const auto& held = member->assigned.contains(entry.first) ? member->assigned : member->revoking;
    const auto since = held.find(entry.first);
    return since != held.end() && since->second <= told;
  };
  const bool passes = told < member->epoch && std::ranges::all_of(request.partitions, has_held);
  return passes ? Error::none : Error::stale_member_epoch;
}

Error ConsumerGroup::admit_fetch(const Credentials& from) const {
  const Member* member = member_in(record_, from.member);
  if (member == nullptr) return Error::unknown_member_id;
  return from.generation == member->epoch ? Error::none : Error::stale_member_epoch;
}

Instant ConsumerGroup::next_deadline() const {
  Instant next = never;
  for (const auto& [id, each] : deadlines_) next = std::min({next, each.session, each.revocation});
  return next;
}

void ConsumerGroup::expire(Turn& turn) {
  const auto due = deadlines_;
  for (const auto& [id, each] : due) {
    const bool is_silent = each.session <= turn.now();
    if (!is_silent && each.revocation > turn.now()) continue;
    const auto why =
        is_silent ? GroupEvent::Kind::session_expired : GroupEvent::Kind::rebalance_timeout;
    if (fence(turn, id, why) == Error::none) continue;
    Deadlines& kept = deadlines_[id];
    for (Instant* deadline : {&kept.session, &kept.revocation})
      *deadline = std::max(*deadline, turn.now() + fence_retry_backoff);
  }
}

}  // namespace highwater::group
