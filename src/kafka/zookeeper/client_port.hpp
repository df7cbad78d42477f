#pragma once

#include <boost/container/flat_map.hpp>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "kafka/runtime/context.hpp"
#include "kafka/zookeeper/tree.hpp"

namespace highwater::zookeeper {

// A server's clients. It answers reads from its own tree, however far that lags, and has the leader
// order their writes. A connection waits for its write, so its answers are in order.
class ClientPort {
 public:
  explicit ClientPort(Duration tick) : tick_(tick) {}

  // Only a server that is part of a majority listens.
  void open(Context& context);
  void close(Context& context);

  // For inputs whose owner is Owner::zookeeper_port. Returns a write for the leader, if it is one.
  std::optional<Transaction> handle(Context& context, const Input& input, const DataTree& tree);
  // Fires watches, and answers the client if it is one of these.
  void on_commit(Context& context, const Transaction& transaction, const Outcome& outcome,
                 const DataTree& tree);

  // The sessions that it has heard from since the last call.
  std::vector<SessionId> take_touched() { return std::exchange(touched_, {}); }

 private:
  struct Link {
    SessionId session{};
    std::int64_t attempt = 0;
    FolderSet watches;
    // What it watched on its last connection, and how much it had seen by then.
    FolderSet earlier_watches;
    Zxid last_seen;
  };

  std::optional<Transaction> accept(Context& context, ConnectionId connection,
                                    const ZooKeeperRequest::Connect& connect, const DataTree& tree);
  static void answer_read(Context& context, ConnectionId connection, Link& link, const ZkCall& call,
                          const DataTree& tree);
  void answer_write(Context& context, const Transaction& transaction, const Outcome& outcome,
                    const DataTree& tree);
  static void restore_watches(Context& context, ConnectionId connection, Link& link,
                              const DataTree& tree);
  static void notify(Context& context, ConnectionId connection, Link& link, FolderSet changed);
  void hang_up(Context& context, ConnectionId connection);

  Duration tick_;
  bool is_open_ = false;
  boost::container::flat_map<ConnectionId, Link> links_;
  std::vector<ConnectionId> strangers_;  // they have yet to name a session
  std::vector<SessionId> touched_;
};

}  // namespace highwater::zookeeper
