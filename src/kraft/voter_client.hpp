#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "protocol/alarm.hpp"
#include "protocol/backoff.hpp"
#include "sim/fifo.hpp"

namespace highwater::kraft {

// A place in the list of voters.
using VoterIndex = std::size_t;

enum class RequestId : std::uint64_t {};

struct Answer {
  VoterIndex voter = 0;
  RequestId request{};
  std::optional<Message> response;  // none: the connection failed, or time ran out
};

// Connections to the voters' controller listeners, each with one request in flight: Kafka's
// NetworkClient under an InterBrokerSendThread. Every request gets exactly one Answer, and never
// from within send().
class VoterClient {
 public:
  // Inputs come with the owner and kind of `tag`.
  VoterClient(std::span<const NodeId> voters, const ConnectionSettings& settings, Tag tag);

  RequestId send(Context& context, VoterIndex voter, Message&& request);
  void handle(Context& context, const Input& input);
  // The caller empties it.
  sim::Fifo<Answer>& answers() { return answers_; }

  void disconnect(Context& context, VoterIndex voter);
  // Drops every connection and request, with no answers.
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
    Instant deadline;  // of the back-off, connect or request that the state waits for
    ConnectionId connection{};
    RequestId in_flight{};
    sim::Fifo<Unsent> unsent;
    std::int64_t failures = 0;
    std::int64_t connect_failures = 0;
    Alarm alarm;
  };

  [[nodiscard]] Tag tag_of(VoterIndex voter) const;
  void on_timer(Context& context, VoterIndex voter);
  void on_message(VoterIndex voter, Message&& response);
  void on_disconnected(Context& context, VoterIndex voter);
  void fail_unsent(VoterIndex voter, Instant expiring_by);
  void advance(Context& context, VoterIndex voter);

  std::vector<Link> links_;
  Duration request_timeout_;
  Backoff reconnect_backoff_;
  Backoff setup_timeout_;
  Tag tag_;
  RequestId last_request_{};
  sim::Fifo<Answer> answers_;
};

}  // namespace highwater::kraft
