// A client's connections, the requests in flight on them, and the upkeep of its metadata.
//
//   disconnected -> connecting -> opening -> ready, and from any of them to disconnected
//
// As in Kafka, a connection stays open when its broker leaves the metadata, and what is in flight
// on it waits for an answer or the request timeout.
#pragma once

#include <boost/container/flat_map.hpp>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "kafka/client/metadata.hpp"
#include "sim/fifo.hpp"

namespace highwater::client {

// Kafka does not know which broker is behind a bootstrap address, and so connects to it twice. A
// coordinator gets a connection of its own too, where no heartbeat waits behind a fetch.
struct Peer {
  BrokerId broker{};
  bool bootstrap = false;
  bool coordinator = false;

  // One comparison orders two peers, which every request and response has to look up.
  [[nodiscard]] std::int64_t rank() const {
    return 4 * std::int64_t{raw(broker)} + (bootstrap ? 2 : 0) + (coordinator ? 1 : 0);
  }
  bool operator==(const Peer&) const = default;
  bool operator<(const Peer& other) const { return rank() < other.rank(); }
};

// The sender's own number for a request.
using Token = std::uint32_t;

// How a request ended.
struct Reply {
  BrokerId broker{};
  Api api{};
  Token token = 0;
  Error error = Error::none;    // REQUEST_TIMED_OUT or NETWORK_EXCEPTION: the connection is gone
  Message* response = nullptr;  // of the request's Api; null after an error, and under acks=0

  template <class Response>
  [[nodiscard]] Response* as() const {
    return std::get_if<Response>(response);
  }
};
using Replies = SmallVector<Reply, 1>;

class NetworkClient {
 public:
  NetworkClient(const ClientSettings& settings, const BrokerList& bootstrap,
                std::span<const TopicId> topics, std::int32_t max_in_flight);

  Metadata& metadata() { return metadata_; }
  [[nodiscard]] const Metadata& metadata() const { return metadata_; }

  // For Owner::client_network. After any input, the owner tries again whatever it is waiting to do,
  // refresh_metadata() included.
  Replies handle(Context& context, const Input& input);
  void refresh_metadata(Context& context);
  void wake_by(Context& context, Instant at) { backoffs_.by(context, at); }

  // NetworkClient.poll does not wake for a request's timeout, and sleeps for up to
  // request.timeout.ms. A consumer polls often, but a producer's thread may notice a timeout long
  // after it. It calls look_around() whenever that thread wakes for a reason of its own.
  void sleep_through_timeouts() { sleeps_through_timeouts_ = true; }
  Replies look_around(Context& context);
  // The thread polls without waiting, until its next input.
  void stay_awake(Context& context) { poll_timeout_.by(context, unwatched_deadline_); }

  // For an operator's tools, each of which starts afresh and so knows where the brokers are.
  void follow_moves() { follows_moves_ = true; }

  // Whether a request can be sent now. If not, it connects, and an input follows.
  bool ready(Context& context, Peer peer);
  // Its connection has failed, and it is too early to try again.
  [[nodiscard]] bool is_backing_off(Peer peer, Instant now) const;
  [[nodiscard]] ConnectionId connection_to(Peer peer) const {
    return connections_[places_.at(peer)].id;
  }
  [[nodiscard]] std::int64_t hang_ups() const { return hang_ups_; }
  // If there is none, an input follows when there may be.
  std::optional<Peer> least_loaded(Context& context);

  // The peer must be ready.
  void send(Context& context, Peer peer, Message&& request, Token token,
            Duration timeout = forever);
  // For a request that is meant to take longer than request.timeout.ms.
  void send_patiently(Context& context, Peer peer, Message&& request, Token token,
                      Duration timeout);
  // Returns what was in flight, as failed.
  Replies close(Context& context, Peer peer);
  // For a client that is thrown away while its process lives on.
  void close_all(Context& context);
  // For acks=0. True if the socket took it all at once; if not, a Reply follows.
  bool send_one_way(Context& context, Peer peer, Message&& request, Token token);

 private:
  enum class State : std::uint8_t { disconnected, connecting, opening, ready };
  enum class Purpose : std::uint8_t { own, round_trip, one_way, given_up };

  struct InFlight {
    Instant deadline;
    Token token = 0;
    Api api{};
    Purpose purpose = Purpose::own;
  };

  struct Connection {
    State state = State::disconnected;
    bool writing = false;  // the socket has not yet taken all of the last request
    ConnectionId id{};
    sim::Fifo<InFlight> in_flight;
    std::optional<Instant> last_attempt;
    Instant reconnect_at;
    Instant setup_deadline;
    std::int64_t failures = 0;
    std::int64_t failed_setups = 0;
    Instant throttled_until = never;  // KIP-219; never while it is not
    std::optional<sim::Address> address;
    std::int32_t sasl_rounds = 0;  // that it has begun
  };

  // A response, the next readiness check and the next request are mostly of one peer.
  Connection& connection_of(Peer peer) {
    if (latest_rank_ != peer.rank()) look_up(peer);
    return connections_[latest_place_];
  }
  void look_up(Peer peer);
  [[nodiscard]] Peer known_peer(BrokerId broker) const;
  [[nodiscard]] std::size_t awaited(const Connection& connection) const;
  [[nodiscard]] bool can_send(const Connection& connection) const;
  [[nodiscard]] bool is_refresh_due(Instant now) const;
  [[nodiscard]] bool has_ready_connection() const;

  void connect(Context& context, Peer peer, Connection& connection);
  sim::Address resolve(Context& context, NodeId server, Peer peer, Connection& connection) const;
  void heed_throttle(Context& context, Connection& connection, const Message& response);
  void transmit(Context& context, Connection& connection, Message&& request, InFlight entry);
  [[nodiscard]] Instant request_deadline(const Context& context, Duration timeout = forever) const;
  void receive(Context& context, Peer peer, Connection& connection, Message& response,
               Replies& replies);
  void go_on_opening(Context& context, Peer peer, Connection& connection, const Message& response);
  void receive_metadata(Context& context, const MetadataResponse& response);
  void disconnect(Context& context, Peer peer, Error error, Replies& replies);
  void hang_up(Context& context, Peer peer, Error error, Replies& replies);
  void watch_request(Context& context, Instant deadline);
  void on_waking(Context& context, Replies& replies);
  void on_socket(Context& context, const Input& input, Replies& replies);
  static void give_up_overdue(Instant now, Peer peer, Connection& connection, Replies& replies);
  void check_deadlines(Context& context, Replies& replies);

  ClientSettings settings_;
  std::size_t max_in_flight_;
  Metadata metadata_;
  // Apart from the connections, so that a search touches little memory.
  boost::container::flat_map<Peer, std::uint32_t> places_;
  std::vector<Connection> connections_;
  std::int64_t latest_rank_ = std::numeric_limits<std::int64_t>::min();
  std::uint32_t latest_place_ = 0;
  std::int64_t hang_ups_ = 0;
  bool refresh_in_flight_ = false;
  Instant rebootstrap_at_ = never;  // KIP-1102: unless metadata has come by then
  Wakeup backoffs_;
  Wakeup deadlines_;
  bool sleeps_through_timeouts_ = false;
  bool follows_moves_ = false;
  Instant unwatched_deadline_ = never;  // no request that is in flight has an earlier one
  Wakeup poll_timeout_;
};

}  // namespace highwater::client
