#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "kafka/runtime/alarm.hpp"
#include "kafka/zookeeper/vocabulary.hpp"

namespace highwater::zookeeper {

// A broker's session: ZooKeeper's ClientCnxn, under Kafka's ZooKeeperClient.
//
// A call is sent again after each lost connection, so a write may be tried when it has already
// happened. Only the ensemble ends a session, and the client hears of that when it next gets
// through.
class Client {
 public:
  struct SessionBegan {
    SessionId session{};
  };
  struct SessionExpired {};
  struct Changed {
    Folder folder{};
  };
  struct Answered {
    Tag token;
    ZkResults results;
  };
  using Event = std::variant<SessionBegan, SessionExpired, Changed, Answered>;

  explicit Client(const MemberSetup& setup);

  void start(Context& context);
  void start_established(Context& context, SessionId session, Zxid last_seen, FolderSet watches);
  void call(Context& context, ZkCall call, Tag token);
  // For inputs whose owner is Owner::zookeeper_client.
  void handle(Context& context, const Input& input);
  // The caller empties it.
  sim::Fifo<Event>& events() { return events_; }

  // Ends the session, if it can be reached now.
  void close(Context& context);
  [[nodiscard]] bool is_closed() const { return state_ == State::closed; }

 private:
  enum class Kind : std::uint8_t { socket, deadline, ping };
  enum class State : std::uint8_t { waiting, connecting, connected, closing, closed };

  struct Pending {
    ZkCall call;
    Tag token;
  };

  void connect(Context& context);
  void on_disconnected(Context& context);
  void on_response(Context& context, ZooKeeperResponse&& response);
  void on_connected(Context& context, const ZooKeeperResponse& response);
  void on_expired(Context& context);
  void on_results(ZooKeeperResponse&& response);
  void send(Context& context, ZooKeeperRequest request);
  void set_deadline(Context& context, Duration after);
  [[nodiscard]] Duration read_timeout() const { return timeout_ * 2 / 3; }

  std::vector<NodeId> servers_;  // in the order that it tries them
  Duration wanted_timeout_;
  Duration timeout_;
  bool calls_end_with_session_;

  State state_ = State::waiting;
  ConnectionId connection_{};
  std::size_t server_ = 0;
  std::size_t last_good_server_ = 0;
  std::int64_t attempt_ = 0;
  Duration silent_for_{};  // since its last ping before time 0
  std::optional<SessionId> session_;
  Zxid last_seen_;
  FolderSet watches_;
  sim::Fifo<Pending> pending_;
  sim::Fifo<Event> events_;
  Alarm deadline_;
  Alarm ping_;
};

}  // namespace highwater::zookeeper
