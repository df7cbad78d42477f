#include "kafka/client/network_client.hpp"

#include <algorithm>

#include "sim/assert.hpp"

namespace highwater::client {
namespace {

enum class NetworkTag : std::uint8_t {
  broker_socket,
  bootstrap_socket,
  coordinator_socket,
  backoffs,
  deadlines,
  poll_timeout
};

Tag socket_tag(Peer peer) {
  NetworkTag kind = peer.bootstrap ? NetworkTag::bootstrap_socket : NetworkTag::broker_socket;
  if (peer.coordinator) kind = NetworkTag::coordinator_socket;
  return tag(Owner::client_network, kind, static_cast<std::size_t>(raw(peer.broker)));
}

Peer peer_of(Tag socket) {
  return {static_cast<BrokerId>(socket.index), socket.kind == raw(NetworkTag::bootstrap_socket),
          socket.kind == raw(NetworkTag::coordinator_socket)};
}

}  // namespace

NetworkClient::NetworkClient(const ClientSettings& settings, const BrokerList& bootstrap,
                             std::span<const TopicId> topics, std::int32_t max_in_flight)
    : settings_(settings),
      max_in_flight_(static_cast<std::size_t>(std::max(max_in_flight, 1))),
      metadata_(settings, bootstrap, topics),
      backoffs_(tag(Owner::client_network, NetworkTag::backoffs)),
      deadlines_(tag(Owner::client_network, NetworkTag::deadlines)),
      poll_timeout_(tag(Owner::client_network, NetworkTag::poll_timeout)) {}

Replies NetworkClient::handle(Context& context, const Input& input) {
  Replies replies;
  if (input.cause != Cause::timer) {
    on_socket(context, input, replies);
  } else if (deadlines_.rings(context, input)) {
    check_deadlines(context, replies);
  } else if (!backoffs_.rings(context, input) && !poll_timeout_.rings(context, input)) {
    return replies;
  }
  on_waking(context, replies);
  return replies;
}

Replies NetworkClient::look_around(Context& context) {
  Replies replies;
  on_waking(context, replies);
  return replies;
}

void NetworkClient::on_waking(Context& context, Replies& replies) {
  if (unwatched_deadline_ <= context.now()) check_deadlines(context, replies);
  if (unwatched_deadline_ < never) poll_timeout_.at(context, request_deadline(context));
}

void NetworkClient::watch_request(Context& context, Instant deadline) {
  if (!sleeps_through_timeouts_ || context.is_punctual()) {
    deadlines_.by(context, deadline);
  } else if (deadline < unwatched_deadline_) {
    unwatched_deadline_ = deadline;
    poll_timeout_.at(context, request_deadline(context));
  }
}

void NetworkClient::on_socket(Context& context, const Input& input, Replies& replies) {
  const Peer peer = peer_of(input.tag);
  Connection& connection = connection_of(peer);
  if (connection.state == State::disconnected || connection.id != input.connection) return;
  switch (input.cause) {
    case Cause::connected:
      connection.state = State::opening;
      connection.sasl_rounds = 0;
      connection.failed_setups = 0;
      if (!settings_.rules.backs_off_until_ready) connection.failures = 0;
      transmit(context, connection, ApiVersionsRequest{settings_.versions},
               {request_deadline(context)});
      break;
    case Cause::message: receive(context, peer, connection, *input.message, replies); break;
    case Cause::written:
      connection.writing = false;
      if (!connection.in_flight.empty() &&
          connection.in_flight.back().purpose == Purpose::one_way) {
        replies.push_back({peer.broker, Api::produce, connection.in_flight.back().token});
        connection.in_flight.pop_back();
      }
      break;
    case Cause::disconnected: disconnect(context, peer, Error::network_exception, replies); break;
    default: HW_UNREACHABLE();
  }
}

// --- Choosing and opening connections

void NetworkClient::look_up(Peer peer) {
  const auto [known, is_new] =
      places_.try_emplace(peer, static_cast<std::uint32_t>(connections_.size()));
  if (is_new) connections_.emplace_back();
  latest_rank_ = peer.rank();
  latest_place_ = known->second;
}

Peer NetworkClient::known_peer(BrokerId broker) const {
  return {broker, metadata_.is_bootstrapping()};
}

std::size_t NetworkClient::awaited(const Connection& connection) const {
  if (settings_.habits.hangs_up_at_timeout) return connection.in_flight.size();
  std::size_t count = 0;
  for (const InFlight& request : connection.in_flight)
    count += static_cast<std::size_t>(request.purpose != Purpose::given_up);
  return count;
}

bool NetworkClient::can_send(const Connection& connection) const {
  return connection.state == State::ready && !connection.writing &&
         connection.throttled_until >= never &&
         (connection.in_flight.size() < max_in_flight_ || awaited(connection) < max_in_flight_);
}

bool NetworkClient::has_ready_connection() const {
  return std::ranges::any_of(metadata_.brokers(), [&](BrokerId broker) {
    const auto entry = places_.find(known_peer(broker));
    return entry != places_.end() && connections_[entry->second].state == State::ready;
  });
}

bool NetworkClient::ready(Context& context, Peer peer) {
  Connection& connection = connection_of(peer);
  if (connection.state == State::disconnected) connect(context, peer, connection);
  // NetworkClient.isReady: a metadata request that is due goes before all others.
  return can_send(connection) && !is_refresh_due(context.now());
}

bool NetworkClient::is_backing_off(Peer peer, Instant now) const {
  const auto entry = places_.find(peer);
  return entry != places_.end() && now < connections_[entry->second].reconnect_at;
}

// NetworkClient.leastLoadedNode
std::optional<Peer> NetworkClient::least_loaded(Context& context) {
  const std::span<const BrokerId> brokers = metadata_.brokers();
  std::optional<std::pair<std::size_t, Peer>> least_busy;
  std::optional<Peer> connecting;
  std::optional<std::pair<std::optional<Instant>, Peer>> least_tried;
  Instant first_reconnect = never;

  const std::size_t start = context.random().index_in(brokers);
  for (std::size_t step = 0; step < brokers.size(); ++step) {
    const Peer peer = known_peer(brokers[(start + step) % brokers.size()]);
    const Connection& connection = connection_of(peer);
    if (can_send(connection)) {
      const std::size_t load = connection.in_flight.size();
      if (load == 0) return peer;
      if (!least_busy || load < least_busy->first) least_busy = {load, peer};
    } else if (connection.state != State::disconnected) {
      if (connection.state != State::ready) connecting = peer;
    } else if (context.now() < connection.reconnect_at) {
      first_reconnect = std::min(first_reconnect, connection.reconnect_at);
    } else if (!least_tried || connection.last_attempt < least_tried->first) {
      least_tried = {connection.last_attempt, peer};
    }
  }
  if (least_busy) return least_busy->second;
  if (connecting) return connecting;
  if (least_tried) return least_tried->second;
  wake_by(context, first_reconnect);
  return std::nullopt;
}

// In 2.1.0 the first answer for a broker was kept for good, even if its name changed (KAFKA-7755).
sim::Address NetworkClient::resolve(Context& context, NodeId server, Peer peer,
                                    Connection& connection) const {
  if (follows_moves_) return context.locate(server);
  if (settings_.rules.resolves_again || !connection.address)
    connection.address =
        context.resolve(server, peer.bootstrap ? bootstrap_host : metadata_.host_of(peer.broker));
  return *connection.address;
}

void NetworkClient::connect(Context& context, Peer peer, Connection& connection) {
  if (connection.reconnect_at <= context.now()) {
    if (const std::optional<NodeId> address = context.address_of(peer.broker)) {
      const Backoff setup_timeout{.initial = settings_.connection.connection_setup_timeout,
                                  .max = settings_.connection.connection_setup_timeout_max,
                                  .caps_jitter = settings_.rules.caps_jitter};
      connection.state = State::connecting;
      connection.last_attempt = context.now();
      connection.setup_deadline = after_backoff(context, setup_timeout, connection.failed_setups);
      connection.id = context.connect(*address, resolve(context, *address, peer, connection),
                                      broker_port, socket_tag(peer));
      deadlines_.by(context, connection.setup_deadline);
      return;
    }
    Replies none;
    disconnect(context, peer, Error::network_exception, none);
  }
  wake_by(context, connection.reconnect_at);
}

// --- Requests

Instant NetworkClient::request_deadline(const Context& context, Duration timeout) const {
  return from_now(context, std::min(timeout, settings_.connection.request_timeout));
}

void NetworkClient::send(Context& context, Peer peer, Message&& request, Token token,
                         Duration timeout) {
  transmit(context, connection_of(peer), std::move(request),
           {request_deadline(context, timeout), token, {}, Purpose::round_trip});
}

void NetworkClient::send_patiently(Context& context, Peer peer, Message&& request, Token token,
                                   Duration timeout) {
  transmit(context, connection_of(peer), std::move(request),
           {std::max(request_deadline(context), from_now(context, timeout)),
            token,
            {},
            Purpose::round_trip});
}

Replies NetworkClient::close(Context& context, Peer peer) {
  Replies replies;
  if (connection_of(peer).state != State::disconnected)
    hang_up(context, peer, Error::network_exception, replies);
  return replies;
}

void NetworkClient::close_all(Context& context) {
  for (const Connection& connection : connections_) {
    if (connection.state != State::disconnected) context.close(connection.id);
  }
}

bool NetworkClient::send_one_way(Context& context, Peer peer, Message&& request, Token token) {
  Connection& connection = connection_of(peer);
  transmit(context, connection, std::move(request),
           {request_deadline(context), token, {}, Purpose::one_way});
  if (connection.writing) return false;
  connection.in_flight.pop_back();
  return true;
}

void NetworkClient::transmit(Context& context, Connection& connection, Message&& request,
                             InFlight entry) {
  entry.api = api_of(request);
  connection.in_flight.push_back(entry);
  const bool sent = context.send(connection.id, std::move(request));
  connection.writing = !sent || !context.await_written(connection.id);
  watch_request(context, entry.deadline);
}

// NetworkClient.maybeThrottle
void NetworkClient::heed_throttle(Context& context, Connection& connection,
                                  const Message& response) {
  Duration wait{};
  if (const auto* produced = std::get_if<ProduceResponse>(&response)) wait = produced->throttle;
  if (const auto* fetched = std::get_if<FetchResponse>(&response)) wait = fetched->throttle;
  if (wait == Duration{} || !settings_.rules.answers_before_throttling) [[likely]]
    return;
  connection.throttled_until = context.now() + wait;
  deadlines_.by(context, connection.throttled_until);
  if (!settings_.rules.throttle_extends_timeout) return;
  for (InFlight& request : connection.in_flight) request.deadline += wait;
}

void NetworkClient::receive(Context& context, Peer peer, Connection& connection, Message& response,
                            Replies& replies) {
  if (connection.in_flight.empty() || connection.in_flight.front().api != api_of(response)) {
    disconnect(context, peer, Error::network_exception, replies);
    return;
  }
  const InFlight request = connection.in_flight.pop_front();
  if (request.purpose == Purpose::given_up) return;
  if (request.purpose != Purpose::own) {
    heed_throttle(context, connection, response);
    replies.push_back({peer.broker, request.api, request.token, Error::none, &response});
  } else if (const auto* metadata = std::get_if<MetadataResponse>(&response)) {
    receive_metadata(context, *metadata);
  } else {
    go_on_opening(context, peer, connection, response);
  }
}

// ApiVersions, and then SASL. SaslAuthenticationException is not retried, and ends the application.
void NetworkClient::go_on_opening(Context& context, Peer peer, Connection& connection,
                                  const Message& response) {
  if (const Error error = error_in(response); error != Error::none) {
    context.observe(ClientSawError{.error = error, .broker = peer.broker});
    context.exit(ExitReason::client_error);
  } else if (connection.sasl_rounds == settings_.sasl_rounds) {
    connection.state = State::ready;
    connection.failures = 0;
  } else if (std::holds_alternative<ApiVersionsResponse>(response)) {
    transmit(context, connection, SaslHandshakeRequest{}, {request_deadline(context)});
  } else {
    const bool is_last = ++connection.sasl_rounds == settings_.sasl_rounds;
    transmit(context, connection,
             SaslAuthenticateRequest{!(is_last && settings_.has_wrong_password)},
             {request_deadline(context)});
  }
}

// --- Failures

// NetworkClient.processDisconnection. The broker may still carry out what was in flight.
// Unlike one that the client closes on purpose, a lost connection casts doubt on its metadata.
void NetworkClient::disconnect(Context& context, Peer peer, Error error, Replies& replies) {
  const bool was_due = is_refresh_due(context.now());
  const bool was_in_flight = refresh_in_flight_;
  hang_up(context, peer, error, replies);
  if (was_due || was_in_flight != refresh_in_flight_) metadata_.update_failed(context);
  metadata_.request_update();
}

void NetworkClient::hang_up(Context& context, Peer peer, Error error, Replies& replies) {
  Connection& connection = connection_of(peer);
  if (connection.state != State::disconnected) context.close(connection.id);
  if (connection.state == State::connecting) ++connection.failed_setups;
  ++hang_ups_;
  const Backoff backoff{.initial = settings_.connection.reconnect_backoff,
                        .max = settings_.connection.reconnect_backoff_max,
                        .caps_jitter = settings_.rules.caps_jitter};
  connection.state = State::disconnected;
  connection.writing = false;
  connection.throttled_until = never;
  connection.last_attempt = context.now();
  connection.reconnect_at = after_backoff(context, backoff, connection.failures++);

  for (const InFlight& request : connection.in_flight) {
    if (request.purpose == Purpose::given_up) continue;
    if (request.purpose != Purpose::own) {
      replies.push_back({peer.broker, request.api, request.token, error});
      continue;
    }
    context.observe(ClientSawError{.error = error, .broker = peer.broker});
    if (request.api == Api::metadata) refresh_in_flight_ = false;
  }
  connection.in_flight.clear();
}

// The connection stays, so the broker may yet carry them out.
void NetworkClient::give_up_overdue(Instant now, Peer peer, Connection& connection,
                                    Replies& replies) {
  for (InFlight& request : connection.in_flight) {
    if (request.purpose != Purpose::round_trip || now < request.deadline) continue;
    replies.push_back({peer.broker, request.api, request.token, Error::request_timed_out});
    request = {never, request.token, request.api, Purpose::given_up};
  }
}

void NetworkClient::check_deadlines(Context& context, Replies& replies) {
  Instant earliest_setup = never;
  Instant earliest_request = never;
  for (const auto& [peer, place] : places_) {
    Connection& connection = connections_[place];
    if (connection.throttled_until <= context.now()) connection.throttled_until = never;
    if (!settings_.habits.hangs_up_at_timeout)
      give_up_overdue(context.now(), peer, connection, replies);
    const Instant setup = connection.state == State::connecting ? connection.setup_deadline : never;
    Instant request = never;
    for (const InFlight& each : connection.in_flight) request = std::min(request, each.deadline);
    if (std::min(setup, request) <= context.now()) {
      disconnect(context, peer, Error::request_timed_out, replies);
    } else {
      earliest_setup = std::min({earliest_setup, setup, connection.throttled_until});
      earliest_request = std::min(earliest_request, request);
    }
  }

  // NetworkClient.handleRebootstrap
  if (rebootstrap_at_ <= context.now()) {
    for (const BrokerId broker : metadata_.brokers()) {
      if (connection_of(known_peer(broker)).state == State::disconnected) continue;
      disconnect(context, known_peer(broker), Error::network_exception, replies);
    }
    metadata_.rebootstrap();
    rebootstrap_at_ = never;
  }
  unwatched_deadline_ = never;
  const Instant earliest = std::min(earliest_setup, rebootstrap_at_);
  // kafkajs looks ten times a second.
  if (!settings_.habits.hangs_up_at_timeout)
    earliest_request = std::max(earliest_request, context.now() + 100ms);
  // One timer, where both are watched.
  if (earliest_request < earliest) watch_request(context, earliest_request);
  deadlines_.by(context, earliest);
}

// --- Metadata

bool NetworkClient::is_refresh_due(Instant now) const {
  return !refresh_in_flight_ && metadata_.next_update_at() <= now;
}

// DefaultMetadataUpdater.maybeUpdate
void NetworkClient::refresh_metadata(Context& context) {
  if (refresh_in_flight_) return;
  if (!is_refresh_due(context.now())) {
    Wakeup& wakeup = metadata_.is_update_requested() ? backoffs_ : deadlines_;
    wakeup.by(context, metadata_.next_update_at());
    return;
  }

  // Before KIP-899 only a restart helps a client that knows none but removed brokers.
  if (!settings_.rebootstrap && !metadata_.is_bootstrapping() && !context.written_off().empty() &&
      std::ranges::includes(context.written_off(), metadata_.brokers()))
    metadata_.rebootstrap();
  std::optional<Peer> peer = least_loaded(context);
  if (settings_.rebootstrap) {
    const bool stranded = !peer && !has_ready_connection();
    if (stranded) {
      metadata_.rebootstrap();
      peer = least_loaded(context);
    }
    if (stranded || rebootstrap_at_ >= never) {
      rebootstrap_at_ = from_now(context, settings_.rebootstrap_trigger);
      deadlines_.by(context, rebootstrap_at_);
    }
  }
  if (!peer) return;

  Connection& connection = connection_of(*peer);
  if (can_send(connection)) {
    transmit(context, connection, metadata_.request(), {request_deadline(context)});
    refresh_in_flight_ = true;
  } else if (connection.state == State::disconnected) {
    connect(context, *peer, connection);
  }
}

void NetworkClient::receive_metadata(Context& context, const MetadataResponse& response) {
  refresh_in_flight_ = false;
  if (response.brokers.empty()) {
    metadata_.update_failed(context);
  } else {
    metadata_.update(context, response);
    rebootstrap_at_ = never;
  }
}

}  // namespace highwater::client
