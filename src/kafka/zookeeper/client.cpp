#include "kafka/zookeeper/client.hpp"

#include <utility>

namespace highwater::zookeeper {
namespace {

// SendThread.startConnect sleeps for up to this long, and StaticHostProvider for all of it again
// once every server has been tried.
constexpr Duration reconnect_pause = 1s;
// ClientCnxnSocketNIO.cleanup sleeps this long after it has closed the socket.
constexpr Duration cleanup_pause = 100ms;

}  // namespace

Client::Client(const MemberSetup& setup)
    : servers_(setup.voters),
      wanted_timeout_(nonzero(setup.settings->zookeeper.session_timeout)),
      timeout_(wanted_timeout_),
      calls_end_with_session_(setup.rules.calls_end_with_session) {}

void Client::start(Context& context) {
  context.random().shuffle(servers_);
  server_ = last_good_server_ = 0;
  connect(context);
}

void Client::start_established(Context& context, SessionId session, Zxid last_seen,
                               FolderSet watches) {
  session_ = session;
  last_seen_ = last_seen;
  watches_ = watches;
  silent_for_ = context.slack(read_timeout() / 2);
  start(context);
}

void Client::call(Context& context, ZkCall call, Tag token) {
  if (state_ == State::connected) send(context, {call});
  pending_.push_back({std::move(call), token});
}

void Client::close(Context& context) {
  if (state_ == State::connected) {
    send(context, {ZooKeeperRequest::Close{}});
    state_ = State::closing;
  } else {
    context.close(connection_);
    state_ = State::closed;
  }
  ping_.clear();
}

void Client::handle(Context& context, const Input& input) {
  if (state_ == State::closed) return;
  if (input.cause == Cause::connected) {
    context.send(connection_,
                 ZooKeeperRequest{ZooKeeperRequest::Connect{session_, wanted_timeout_, ++attempt_,
                                                            last_seen_, watches_, silent_for_}});
    set_deadline(context, timeout_ / std::ssize(servers_));
  } else if (input.cause == Cause::message) {
    if (state_ != State::closing)
      on_response(context, std::get<ZooKeeperResponse>(std::move(*input.message)));
  } else if (input.cause == Cause::disconnected) {
    on_disconnected(context);
  } else if (Kind{input.tag.kind} == Kind::ping) {
    if (ping_.rings(context, input.tag)) send(context, {ZooKeeperRequest::Ping{}});
  } else if (deadline_.rings(context, input.tag)) {
    state_ == State::waiting ? connect(context) : on_disconnected(context);
  }
}

void Client::connect(Context& context) {
  state_ = State::connecting;
  connection_ = context.connect(servers_[server_], zookeeper_client_port,
                                tag(Owner::zookeeper_client, Kind::socket));
  set_deadline(context, timeout_ / std::ssize(servers_));
}

void Client::on_disconnected(Context& context) {
  context.close(connection_);
  ping_.clear();
  state_ = state_ == State::closing ? State::closed : State::waiting;
  server_ = (server_ + 1) % servers_.size();
  const Duration pause = cleanup_pause + context.random().below(reconnect_pause);
  set_deadline(context, server_ == last_good_server_ ? pause + reconnect_pause : pause);
}

void Client::on_response(Context& context, ZooKeeperResponse&& response) {
  switch (response.kind) {
    case ZooKeeperResponse::Kind::expired: on_expired(context); return;
    case ZooKeeperResponse::Kind::connected: on_connected(context, response); break;
    case ZooKeeperResponse::Kind::results: on_results(std::move(response)); break;
    case ZooKeeperResponse::Kind::notification:
      watches_.reset(raw(response.changed));
      events_.push_back(Changed{response.changed});
      break;
    case ZooKeeperResponse::Kind::pong: break;
  }
  if (state_ == State::connected) set_deadline(context, read_timeout());
}

void Client::on_connected(Context& context, const ZooKeeperResponse& response) {
  state_ = State::connected;
  timeout_ = response.timeout;
  last_good_server_ = server_;
  if (!std::exchange(session_, response.session)) events_.push_back(SessionBegan{response.session});
  const Duration interval = read_timeout() / 2;
  Duration until_ping = attempt_ == 1 ? context.random().below(interval) : interval;
  if (silent_for_ > Duration{}) until_ping = interval - std::exchange(silent_for_, {});
  ping_.set(context, context.now() + until_ping, tag(Owner::zookeeper_client, Kind::ping));
  for (const Pending& each : pending_) send(context, {each.call});
}

// ZooKeeperClient.reinitialize
void Client::on_expired(Context& context) {
  context.close(connection_);
  session_.reset();
  last_seen_ = {};
  watches_.reset();
  events_.push_back(SessionExpired{});
  while (calls_end_with_session_ && !pending_.empty()) {
    const Pending failed = pending_.pop_front();
    events_.push_back(Answered{
        failed.token, ZkResults(failed.call.operations.size(), {ZkError::session_expired})});
  }
  start(context);
}

void Client::on_results(ZooKeeperResponse&& response) {
  const Pending done = pending_.pop_front();
  last_seen_ = response.zxid;
  for (const ZkOperation& operation : done.call.operations) {
    if (operation.watch) watches_.set(raw(operation.path.folder));
  }
  events_.push_back(Answered{done.token, std::move(response.results)});
}

void Client::send(Context& context, ZooKeeperRequest request) {
  context.send(connection_, std::move(request));
  ping_.set(context, context.now() + nonzero(read_timeout() / 2),
            tag(Owner::zookeeper_client, Kind::ping));
}

void Client::set_deadline(Context& context, Duration after) {
  deadline_.set(context, context.now() + nonzero(after),
                tag(Owner::zookeeper_client, Kind::deadline));
}

}  // namespace highwater::zookeeper
