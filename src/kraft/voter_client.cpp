#include "kraft/voter_client.hpp"

#include <algorithm>
#include <utility>

#include "kraft/setup.hpp"

namespace highwater::kraft {

VoterClient::VoterClient(std::span<const NodeId> voters, const ConnectionSettings& settings,
                         Tag tag)
    : request_timeout_(nonzero(settings.request_timeout)),
      reconnect_backoff_{settings.reconnect_backoff, settings.reconnect_backoff_max},
      setup_timeout_{settings.connection_setup_timeout, settings.connection_setup_timeout_max},
      tag_(tag) {
  for (const NodeId voter : voters) links_.push_back({.peer = voter});
}

RequestId VoterClient::send(Context& context, VoterIndex voter, Message&& request) {
  last_request_ = next(last_request_);
  links_[voter].unsent.push_back(
      {last_request_, context.now() + request_timeout_, std::move(request)});
  advance(context, voter);
  return last_request_;
}

void VoterClient::handle(Context& context, const Input& input) {
  const VoterIndex voter = input.tag.index;
  Link& link = links_[voter];
  switch (input.cause) {
    case Cause::timer:
      if (!link.alarm.rings(context, input.tag)) return;
      on_timer(context, voter);
      break;
    case Cause::connected:
      link.state = Link::State::negotiating;
      link.deadline = context.now() + request_timeout_;
      context.send(link.connection, ApiVersionsRequest{});
      break;
    case Cause::message: on_message(voter, std::move(*input.message)); break;
    case Cause::disconnected: on_disconnected(context, voter); break;
    default: return;
  }
  advance(context, voter);
}

void VoterClient::disconnect(Context& context, VoterIndex voter) {
  if (links_[voter].state == Link::State::disconnected) return;
  context.close(links_[voter].connection);
  on_disconnected(context, voter);
}

void VoterClient::close(Context& context) {
  for (VoterIndex voter = 0; voter < links_.size(); ++voter) {
    links_[voter].unsent.clear();
    links_[voter].alarm.clear();
    disconnect(context, voter);
  }
  answers_.clear();
}

Tag VoterClient::tag_of(VoterIndex voter) const {
  return tag(owner_of(tag_), tag_.kind, voter);
}

void VoterClient::on_timer(Context& context, VoterIndex voter) {
  const Link& link = links_[voter];
  fail_unsent(voter, context.now());
  if (link.state == Link::State::idle || context.now() < link.deadline) return;
  if (link.state == Link::State::disconnected) {
    // InterBrokerSendThread.checkDisconnects: a request that has sat out a back-off fails, and
    // only its retry connects.
    fail_unsent(voter, Instant::max());
  } else {
    disconnect(context, voter);
  }
}

void VoterClient::on_message(VoterIndex voter, Message&& response) {
  Link& link = links_[voter];
  if (link.state == Link::State::busy) {
    answers_.push_back({voter, link.in_flight, std::move(response)});
  }
  link.state = Link::State::idle;
  link.failures = 0;
  link.connect_failures = 0;
}

void VoterClient::on_disconnected(Context& context, VoterIndex voter) {
  Link& link = links_[voter];
  if (link.state == Link::State::busy) answers_.push_back({voter, link.in_flight, std::nullopt});
  fail_unsent(voter, Instant::max());
  link.connect_failures = link.state == Link::State::connecting ? link.connect_failures + 1 : 0;
  link.state = Link::State::disconnected;
  link.deadline = context.now() + reconnect_backoff_.after(link.failures, context.random());
  ++link.failures;
}

void VoterClient::fail_unsent(VoterIndex voter, Instant expiring_by) {
  auto& unsent = links_[voter].unsent;
  while (!unsent.empty() && unsent.front().expires <= expiring_by) {
    answers_.push_back({voter, unsent.pop_front().id, std::nullopt});
  }
}

void VoterClient::advance(Context& context, VoterIndex voter) {
  using enum Link::State;
  Link& link = links_[voter];
  const Instant now = context.now();
  if (!link.unsent.empty() && link.state == idle) {
    Unsent first = link.unsent.pop_front();
    link.state = busy;
    link.in_flight = first.id;
    link.deadline = now + request_timeout_;
    context.send(link.connection, std::move(first.request));
  } else if (!link.unsent.empty() && link.state == disconnected && now >= link.deadline) {
    link.state = connecting;
    link.deadline = now + nonzero(setup_timeout_.after(link.connect_failures, context.random()));
    link.connection = context.connect(link.peer, controller_port, tag_of(voter));
  }

  const bool at_rest = link.state == idle || (link.state == disconnected && link.unsent.empty());
  Instant wake = at_rest ? never : link.deadline;
  if (!link.unsent.empty()) wake = std::min(wake, link.unsent.front().expires);
  link.alarm.set(context, wake, tag_of(voter));
}

}  // namespace highwater::kraft
