#include "kafka/client/group_client.hpp"

namespace highwater::client {
namespace {

// ConsumerUtils.DEFAULT_CLOSE_TIMEOUT_MS
constexpr Duration close_timeout = 30s;

std::variant<ClassicMember, ConsumerMember> member_for(const ConsumerSetup& setup) {
  if (setup.settings.group.protocol == GroupProtocol::classic) return ClassicMember{*setup.group};
  return ConsumerMember{*setup.group};
}

}  // namespace

GroupClient::GroupClient(const ConsumerSetup& setup)
    : link_(setup.group->id, setup.settings.client), member_(member_for(setup)) {}

GroupTurn GroupClient::turn_on(const Parts& parts) {
  return {parts.context, parts.setup, parts.network, parts.subscription, link_, wakeup_};
}

Standing GroupClient::standing() const {
  return std::visit([](const auto& member) { return member.standing(); }, member_);
}

std::optional<Generation> GroupClient::generation() const {
  const Generation own = standing().credentials.generation;
  return own > Generation{} ? std::optional{own} : std::nullopt;
}

bool GroupClient::is_stable() const {
  return std::visit([](const auto& member) { return member.is_stable(); }, member_);
}

void GroupClient::on_reply(const Parts& parts, const Reply& reply) {
  link_.note(parts.context, parts.network, reply);
  if (reply.api != Api::find_coordinator) dispatch(turn_on(parts), reply);
}

void GroupClient::dispatch(const GroupTurn& turn, const Reply& reply) {
  if (reply.api == Api::offset_fetch) {
    committer_.on_positions(turn, reply);
  } else if (reply.api == Api::offset_commit) {
    const auto interpret = [&](auto& member) {
      return member.on_commit_error(turn, committer_.oldest_sender(), error_of(reply));
    };
    committer_.on_committed(turn, reply.token, std::visit(interpret, member_));
  } else {
    std::visit([&](auto& member) { member.on_reply(turn, reply); }, member_);
  }
}

bool GroupClient::run_in_background(const Parts& parts) {
  const GroupTurn turn = turn_on(parts);
  parts.network.refresh_metadata(parts.context);
  if (!has_left_)
    std::visit([&](auto& member) { member.keep_alive(turn, poll_deadline_); }, member_);
  if (turn.settings().commits_in_background && close_deadline_ >= never && is_stable())
    committer_.auto_commit_if_due(turn, standing());
  link_.poll(parts.context, parts.network);
  const bool has_news = !link_.failures().empty();
  while (!link_.failures().empty()) dispatch(turn, link_.failures().pop_front());
  return has_news;
}

void GroupClient::poll(const Parts& parts) {
  const GroupTurn turn = turn_on(parts);
  poll_deadline_ = from_now(parts.context, turn.settings().max_poll_interval);
  if (!std::visit([&](auto& member) { return member.poll(turn, committer_); }, member_)) return;
  committer_.auto_commit_if_due(turn, standing());
  committer_.look_up_positions(turn, standing().credentials);
  // The coordinator can know of a new partition before the consumer does.
  if (parts.subscription.is_ahead_of_metadata()) parts.network.metadata().request_update();
}

std::optional<Error> GroupClient::commit_sync(const Parts& parts) {
  const GroupTurn turn = turn_on(parts);
  return committer_.commit_and_wait(turn, standing(), turn.setup.settings.api_timeout);
}

bool GroupClient::close(const Parts& parts) {
  const GroupTurn turn = turn_on(parts);
  if (close_deadline_ >= never) {
    close_deadline_ = parts.context.now() + close_timeout;
    poll_deadline_ = never;
    committer_.stop_waiting();
  }
  if (!has_left_) {
    if (turn.settings().auto_commit && !committer_.commit_and_wait(turn, standing(), close_timeout))
      return false;
    std::visit([&](auto& member) { member.leave(turn); }, member_);
    has_left_ = true;
  }
  return link_.is_idle() || turn.has_come(close_deadline_);
}

}  // namespace highwater::client
