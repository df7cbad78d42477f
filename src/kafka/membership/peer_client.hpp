#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "kafka/runtime/alarm.hpp"
#include "kafka/runtime/backoff.hpp"
#include "sim/fifo.hpp"

namespace highwater::membership {

// Peers are numbered in the order in which they were first named.
using PeerIndex = std::size_t;

enum class RequestId : std::uint64_t {};

struct Answer {
  PeerIndex peer = 0;
  RequestId request{};
  std::optional<Message> response;  // none: the connection failed, or time ran out
};

// Connections to one port of other servers, each with one request in flight: Kafka's
// NetworkClient under an InterBrokerSendThread. Every request gets exactly one Answer, and never
// from within send().
class PeerClient {
 public:
  // Inputs come with the owner and kind of `tag`.
  PeerClient(std::span<const NodeId> peers, const ConnectionSettings& settings, Tag tag,
             sim::Port port = controller_port);

  PeerIndex index_of(NodeId peer);

  RequestId send(Context& context, PeerIndex peer, Message&& request);
  void handle(Context& context, const Input& input);
  // The caller empties it.
  sim::Fifo<Answer>& answers() { return answers_; }

  void disconnect(Context& context, PeerIndex peer);
  // These drop connections and requests, with no answers.
  void forget(Context& context, PeerIndex peer);
  void close(Context& context);

 private:
  struct Unsent {
    RequestId id{};
    Instant expires;
    Message request;
  };

  struct Link {
    enum class State : std::uint8_t { disconnected, connecting, negotiating, idle, busy };

    NodeId peer{};
    State state = State::disconnected;
    Instant deadline;        // of the back-off, connect or request that the state waits for
    bool overslept = false;  // that deadline has been missed once
    ConnectionId connection{};
    RequestId in_flight{};
    sim::Fifo<Unsent> unsent;
    std::int64_t failures = 0;
    std::int64_t connect_failures = 0;
    Alarm alarm;
  };

  [[nodiscard]] Tag tag_of(PeerIndex peer) const;
  void on_timer(Context& context, PeerIndex peer);
  void on_message(PeerIndex peer, Message&& response);
  void on_disconnected(Context& context, PeerIndex peer);
  void fail_unsent(PeerIndex peer, Instant expiring_by);
  void advance(Context& context, PeerIndex peer);

  std::vector<Link> links_;
  Duration request_timeout_;
  Backoff reconnect_backoff_;
  Backoff setup_timeout_;
  Tag tag_;
  sim::Port port_;
  RequestId last_request_{};
  sim::Fifo<Answer> answers_;
};

}  // namespace highwater::membership
