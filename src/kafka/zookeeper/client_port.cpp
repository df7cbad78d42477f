#include "kafka/zookeeper/client_port.hpp"

#include <algorithm>
#include <utility>

namespace highwater::zookeeper {
namespace {

using Reply = ZooKeeperResponse::Kind;

// minSessionTimeout and maxSessionTimeout
constexpr int fewest_session_ticks = 2;
constexpr int most_session_ticks = 20;
// This is what makes a controller's failover grow with the number of partitions.
constexpr Duration time_per_znode = 100us;

}  // namespace

void ClientPort::open(Context& context) {
  is_open_ = true;
  context.listen(zookeeper_client_port, tag(Owner::zookeeper_port, 0));
}

void ClientPort::close(Context& context) {
  is_open_ = false;
  context.stop_listening(zookeeper_client_port);
  for (const auto& [connection, link] : std::exchange(links_, {})) context.close(connection);
  for (const ConnectionId connection : std::exchange(strangers_, {})) context.close(connection);
  touched_.clear();
}

std::optional<Transaction> ClientPort::handle(Context& context, const Input& input,
                                              const DataTree& tree) {
  const ConnectionId connection = input.connection;
  if (!is_open_) {  // the kernel took it while the process was paused
    context.close(connection);
    return std::nullopt;
  }
  if (input.cause == Cause::accepted) strangers_.push_back(connection);
  if (input.cause == Cause::disconnected) hang_up(context, connection);
  if (input.cause != Cause::message) return std::nullopt;

  auto& request = std::get<ZooKeeperRequest>(*input.message).content;
  if (const auto* connect = std::get_if<ZooKeeperRequest::Connect>(&request))
    return accept(context, connection, *connect, tree);
  Link& link = links_.at(connection);
  if (!contains(touched_, link.session)) touched_.push_back(link.session);
  if (std::holds_alternative<ZooKeeperRequest::Ping>(request)) {
    context.send(connection, ZooKeeperResponse{Reply::pong});
    return std::nullopt;
  }
  auto* call = std::get_if<ZkCall>(&request);
  if (call != nullptr && !call->writes()) {
    answer_read(context, connection, link, *call, tree);
    return std::nullopt;
  }
  context.mute(connection);
  Transaction write{.session = link.session,
                    .attempt = link.attempt,
                    .origin = connection,
                    .content = Transaction::CloseSession{}};
  if (call != nullptr) write.content = std::move(*call);
  return write;
}

// ZooKeeper's leader revalidates a returning session without a write. Here that takes one, which
// also settles which connection speaks for it.
std::optional<Transaction> ClientPort::accept(Context& context, ConnectionId connection,
                                              const ZooKeeperRequest::Connect& connect,
                                              const DataTree& tree) {
  if (connect.last_seen > tree.last) {  // the client would see time run backwards
    hang_up(context, connection);
    return std::nullopt;
  }
  std::erase(strangers_, connection);
  const SessionId session =
      connect.session ? *connect.session : static_cast<SessionId>(context.random().next() >> 1U);
  links_[connection] = {session, connect.attempt, {}, connect.watches, connect.last_seen};
  context.mute(connection);
  const Duration timeout =
      std::clamp(connect.timeout, fewest_session_ticks * tick_, most_session_ticks * tick_);
  return Transaction{
      .session = session,
      .attempt = connect.attempt,
      .origin = connection,
      .content = Transaction::OpenSession{timeout, !connect.session, connect.silent_for}};
}

void ClientPort::answer_read(Context& context, ConnectionId connection, Link& link,
                             const ZkCall& call, const DataTree& tree) {
  ZooKeeperResponse response{
      .kind = Reply::results, .zxid = tree.last, .results = read(tree, call)};
  Duration work{};
  for (const ZkResult& result : response.results) work += time_per_znode * std::ssize(result.nodes);
  for (const ZkOperation& operation : call.operations) {
    if (operation.watch) link.watches.set(raw(operation.path.folder));
  }
  context.send(connection, std::move(response), work);
}

void ClientPort::on_commit(Context& context, const Transaction& transaction, const Outcome& outcome,
                           const DataTree& tree) {
  FolderSet changed;
  for (const ZnodeChange& change : outcome.changes) changed.set(raw(change.path.folder));
  const bool closes = std::holds_alternative<Transaction::CloseSession>(transaction.content);
  std::vector<ConnectionId> ended;
  for (auto& [connection, link] : links_) {
    if (closes && link.session == transaction.session) {
      ended.push_back(connection);
    } else {
      notify(context, connection, link, changed & link.watches);
    }
  }
  for (const ConnectionId connection : ended) hang_up(context, connection);
  if (transaction.origin && links_.contains(*transaction.origin))
    answer_write(context, transaction, outcome, tree);
}

// A client learns that its session has expired only when it connects again.
void ClientPort::answer_write(Context& context, const Transaction& transaction,
                              const Outcome& outcome, const DataTree& tree) {
  const ConnectionId connection = *transaction.origin;
  const auto* opened = std::get_if<Transaction::OpenSession>(&transaction.content);
  if (outcome.session_error != ZkError::none) {
    if (opened != nullptr && outcome.session_error == ZkError::session_expired)
      context.send(connection, ZooKeeperResponse{Reply::expired});
    hang_up(context, connection);
    return;
  }
  if (opened != nullptr) {
    context.send(connection, ZooKeeperResponse{.kind = Reply::connected,
                                               .session = transaction.session,
                                               .timeout = opened->timeout});
    restore_watches(context, connection, links_.at(connection), tree);
  } else {
    context.send(connection,
                 ZooKeeperResponse{
                     .kind = Reply::results, .zxid = transaction.zxid, .results = outcome.results});
  }
  context.unmute(connection);
}

// DataTree.setWatches: one fires at once if its node has changed meanwhile.
void ClientPort::restore_watches(Context& context, ConnectionId connection, Link& link,
                                 const DataTree& tree) {
  FolderSet changed;
  for (std::size_t folder = 0; folder < folder_count; ++folder)
    changed[folder] = tree.changed.at(folder) > link.last_seen;
  link.watches = link.earlier_watches;
  notify(context, connection, link, changed & link.watches);
}

void ClientPort::notify(Context& context, ConnectionId connection, Link& link, FolderSet changed) {
  link.watches &= ~changed;
  for (std::uint8_t folder = 0; folder < folder_count; ++folder) {
    if (changed[folder])
      context.send(connection,
                   ZooKeeperResponse{.kind = Reply::notification, .changed = Folder{folder}});
  }
}

void ClientPort::hang_up(Context& context, ConnectionId connection) {
  context.close(connection);
  links_.erase(connection);
  std::erase(strangers_, connection);
}

}  // namespace highwater::zookeeper
