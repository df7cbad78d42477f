#include "kafka/membership/peer_client.hpp"

#include <algorithm>
#include <utility>

#include "kafka/membership/setup.hpp"

namespace highwater::membership {
namespace {

// NetworkClient sleeps for one request timeout, and then looks for requests that are older than
// that, in whole milliseconds. If it wakes on the dot it finds none, and sleeps as long again. In
// the logs of real servers, that is about one timeout in ten.
bool oversleeps(Context& context) {
  constexpr std::uint64_t timeouts_per_miss = 10;
  return context.whim() % timeouts_per_miss == 1;
}

}  // namespace

PeerClient::PeerClient(std::span<const NodeId> peers, const ConnectionSettings& settings, Tag tag,
                       sim::Port port)
    : request_timeout_(nonzero(settings.request_timeout)),
      reconnect_backoff_{settings.reconnect_backoff, settings.reconnect_backoff_max},
      setup_timeout_{settings.connection_setup_timeout, settings.connection_setup_timeout_max},
      tag_(tag),
      port_(port) {
  for (const NodeId peer : peers) links_.push_back({.peer = peer});
}

PeerIndex PeerClient::index_of(NodeId peer) {
  const auto index =
      static_cast<PeerIndex>(std::ranges::find(links_, peer, &Link::peer) - links_.begin());
  if (index == links_.size()) links_.push_back({.peer = peer});
  return index;
}

RequestId PeerClient::send(Context& context, PeerIndex peer, Message&& request) {
  last_request_ = next(last_request_);
  links_[peer].unsent.emplace_back(last_request_, context.now() + request_timeout_,
                                   std::move(request));
  advance(context, peer);
  return last_request_;
}

void PeerClient::handle(Context& context, const Input& input) {
  const PeerIndex peer = input.tag.index;
  Link& link = links_[peer];
  switch (input.cause) {
    case Cause::timer:
      if (!link.alarm.rings(context, input.tag)) return;
      on_timer(context, peer);
      break;
    case Cause::connected:
      link.state = Link::State::negotiating;
      link.deadline = context.now() + request_timeout_;
      context.send(link.connection, ApiVersionsRequest{});
      break;
    case Cause::message: on_message(peer, std::move(*input.message)); break;
    case Cause::disconnected: on_disconnected(context, peer); break;
    default: return;
  }
  advance(context, peer);
}

void PeerClient::disconnect(Context& context, PeerIndex peer) {
  if (links_[peer].state == Link::State::disconnected) return;
  context.close(links_[peer].connection);
  on_disconnected(context, peer);
}

void PeerClient::forget(Context& context, PeerIndex peer) {
  Link& link = links_[peer];
  if (link.state != Link::State::disconnected) context.close(link.connection);
  link.alarm.clear();
  link = {.peer = link.peer, .alarm = link.alarm};
}

void PeerClient::close(Context& context) {
  for (PeerIndex peer = 0; peer < links_.size(); ++peer) forget(context, peer);
  answers_.clear();
}

Tag PeerClient::tag_of(PeerIndex peer) const {
  return tag(owner_of(tag_), tag_.kind, peer);
}

void PeerClient::on_timer(Context& context, PeerIndex peer) {
  Link& link = links_[peer];
  fail_unsent(peer, context.now());
  if (link.state == Link::State::idle || context.now() < link.deadline) return;
  if (link.state == Link::State::disconnected) {
    // InterBrokerSendThread.checkDisconnects: a request that has sat out a back-off fails, and
    // only its retry connects.
    fail_unsent(peer, Instant::max());
  } else if (link.state != Link::State::connecting && !link.overslept && oversleeps(context)) {
    link.overslept = true;
    link.deadline += request_timeout_;
  } else {
    disconnect(context, peer);
  }
}

void PeerClient::on_message(PeerIndex peer, Message&& response) {
  Link& link = links_[peer];
  if (link.state == Link::State::busy) {
    answers_.emplace_back(peer, link.in_flight, std::move(response));
  }
  link.state = Link::State::idle;
  link.overslept = false;
  link.failures = 0;
  link.connect_failures = 0;
}

void PeerClient::on_disconnected(Context& context, PeerIndex peer) {
  Link& link = links_[peer];
  if (link.state == Link::State::busy) answers_.push_back({peer, link.in_flight, std::nullopt});
  fail_unsent(peer, Instant::max());
  link.connect_failures = link.state == Link::State::connecting ? link.connect_failures + 1 : 0;
  link.state = Link::State::disconnected;
  link.overslept = false;
  link.deadline = context.now() + reconnect_backoff_.after(link.failures, context.random());
  ++link.failures;
}

void PeerClient::fail_unsent(PeerIndex peer, Instant expiring_by) {
  auto& unsent = links_[peer].unsent;
  while (!unsent.empty() && unsent.front().expires <= expiring_by) {
    answers_.push_back({peer, unsent.pop_front().id, std::nullopt});
  }
}

void PeerClient::advance(Context& context, PeerIndex peer) {
  using enum Link::State;
  Link& link = links_[peer];
  const Instant now = context.now();
  if (!link.unsent.empty() && link.state == idle) {
    Unsent& first = link.unsent.front();
    link.state = busy;
    link.in_flight = first.id;
    link.deadline = now + request_timeout_;
    context.send(link.connection, std::move(first.request));
    link.unsent.drop_front();
  } else if (!link.unsent.empty() && link.state == disconnected && now >= link.deadline) {
    link.state = connecting;
    link.deadline = now + nonzero(setup_timeout_.after(link.connect_failures, context.random()));
    link.connection = context.connect(link.peer, port_, tag_of(peer));
  }

  const bool at_rest = link.state == idle || (link.state == disconnected && link.unsent.empty());
  Instant wake = at_rest ? never : link.deadline;
  if (!link.unsent.empty()) wake = std::min(wake, link.unsent.front().expires);
  link.alarm.set(context, wake, tag_of(peer));
}

}  // namespace highwater::membership
