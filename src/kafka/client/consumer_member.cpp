#include "kafka/client/consumer_member.hpp"

namespace highwater::client {

// AbstractMembershipManager.maybeReconcile
bool ConsumerMember::poll(const GroupTurn& turn, Committer& committer) {
  if (has_left()) credentials_.generation = joining_epoch;
  if (!reconciling_) reconciling_ = std::exchange(target_, std::nullopt);
  if (!reconciling_) {
    committer.stop_waiting();
    return credentials_.generation > joining_epoch;
  }
  turn.subscription.begin_revoking(*reconciling_);
  if (turn.settings().auto_commit &&
      !committer.commit_and_wait(turn, standing(), turn.settings().max_poll_interval))
    return false;
  turn.assign(*std::exchange(reconciling_, std::nullopt));
  committer.restart_interval(turn);
  must_acknowledge_ = true;
  return true;
}

void ConsumerMember::keep_alive(const GroupTurn& turn, Instant poll_deadline) {
  if (has_left() || !turn.link.is_known()) return;
  if (turn.has_come(poll_deadline)) {
    turn.observe(GroupEvent::Kind::poll_timeout);
    leave(turn);
  } else if (!awaited_ && (must_acknowledge_ || turn.has_come(heartbeat_at_))) {
    send_heartbeat(turn);
  }
}

void ConsumerMember::send_heartbeat(const GroupTurn& turn) {
  if (!credentials_.member)
    credentials_.member = MemberId{0, turn.context.random().next(), turn.context.self()};
  const GroupSettings& settings = turn.settings();
  ConsumerGroupHeartbeatRequest request{credentials_, turn.setup.topics,
                                        settings.max_poll_interval};
  if (!settings.assignors.empty()) request.assignor = settings.assignors.front();
  const PartitionSet& owned = turn.subscription.assignment();
  if (must_acknowledge_ || told_owned_ != owned) request.owned = told_owned_ = owned;
  awaited_ = next_token_++;
  turn.link.send(std::move(request), *awaited_);
  sent_at_ = turn.now();
  must_acknowledge_ = false;
}

void ConsumerMember::on_reply(const GroupTurn& turn, const Reply& reply) {
  if (awaited_ != reply.token) return;
  awaited_.reset();
  if (const Error error = error_of(reply); error != Error::none) {
    on_failure(turn, error);
    return;
  }
  auto& response = *reply.as<ConsumerGroupHeartbeatResponse>();
  failures_ = 0;
  heartbeat_at_ = sent_at_ + response.heartbeat_interval;
  credentials_.generation = response.member_epoch;
  const PartitionSet& expected = reconciling_ ? *reconciling_ : turn.subscription.assignment();
  if (target_ || response.assignment != expected) target_ = std::move(response.assignment);
}

// AbstractHeartbeatRequestManager.onErrorResponse. A member that is fenced joins again at once.
void ConsumerMember::on_failure(const GroupTurn& turn, Error error) {
  told_owned_.reset();
  if (error == Error::unknown_member_id || error == Error::fenced_member_epoch) {
    lose_partitions(turn, joining_epoch);
  } else if (is_retriable(error)) {
    heartbeat_at_ = turn.after_retry_backoff(failures_++);
  } else {
    turn.subscription.throw_to_application(turn.context);
  }
}

void ConsumerMember::lose_partitions(const GroupTurn& turn, Generation epoch) {
  turn.assign({});
  credentials_.generation = epoch;
  target_.reset();
  reconciling_.reset();
  heartbeat_at_ = turn.now();
}

void ConsumerMember::leave(const GroupTurn& turn) {
  if (has_left()) return;
  lose_partitions(turn, credentials_.instance ? static_leaving_epoch : leaving_epoch);
  if (turn.link.is_known()) send_heartbeat(turn);
  awaited_.reset();
  told_owned_.reset();
}

}  // namespace highwater::client
