#include "wire/gateway.hpp"
#include <fmt/format.h>
#include "wire/handlers/handlers.hpp"

namespace highwater::wire {
namespace {

constexpr std::size_t size_bytes = 4;
constexpr std::size_t most_in_flight = 16;
// Of input that waits its turn, and of output that waits for its socket.
constexpr std::size_t buffer_bytes = std::size_t{1} << 20U;

// A round trip to the broker, and no more.
scenario::Visit& ask_nothing(Exchange& exchange) {
  return exchange.ask(ApiVersionsRequest{}, [](const auto&) {});
}

}  // namespace

std::optional<Gateway::Id> Gateway::open(BrokerId broker) {
  if (connections_.size() == most_connections) {
    cluster_->options.log("a connection is refused: there are 4,096 already");
    return std::nullopt;
  }
  connections_[next_id_].session = {.connection = next_id_, .broker = broker};
  return next_id_++;
}

bool Gateway::is_authenticated(const Session& session) const {
  return cluster_->options.users.empty() || (session.sasl && session.sasl->is_complete());
}

std::optional<std::string_view> Gateway::next_frame(const Connection& connection) const {
  ByteReader in{std::string_view{connection.input}.substr(connection.read)};
  if (in.rest().size() < size_bytes) return std::nullopt;
  const Bytes size = in.fixed<std::uint32_t>();
  const Bytes most = is_authenticated(connection.session) ? largest_frame : largest_early_frame;
  if (size > most)
    throw BadRequest{fmt::format(
        "a frame of {} bytes exceeds the limit of {}. Is the client using TLS?", size, most)};
  return size <= std::ssize(in.rest()) ? std::optional{in.take(size)} : std::nullopt;
}

bool Gateway::has_room(const Connection& connection) {
  return connection.pending.size() + connection.untaken < most_in_flight &&
         connection.output.size() < buffer_bytes &&
         (connection.pending.empty() || !connection.pending.back().exchange->holds_up_others);
}

// It reads ahead of what it serves, or it would not notice a client that has given up.
bool Gateway::wants_input(Id id) const {
  const Connection& connection = connections_.at(id);
  const bool awaits_frame = has_room(connection) && !connection.session.is_ending;
  return connection.ending == Ending::none &&
         (awaits_frame || connection.input.size() - connection.read < buffer_bytes);
}

void Gateway::receive(Id id, std::string_view bytes) {
  Connection& connection = connections_.at(id);
  connection.input += bytes;
  read_requests(id);
  if (!bytes.empty() && !has_room(connection) && connection.read < connection.input.size())
    nudge(id);
}

// Bytes that wait their turn here would be on their way to a real broker, and one that has lost
// power and come back answers them with a reset. So something is sent in their place.
void Gateway::nudge(Id id) {
  Connection& connection = connections_.at(id);
  if (connection.pending.empty() || cluster_->run.now() < connection.next_nudge) return;
  connection.next_nudge = cluster_->run.now() + 1s;
  play(id, ask_nothing(*connection.pending.back().exchange));
}

void Gateway::play(Id id, scenario::Visit& visit) {
  visit.client = connections_.at(id).session.machine;
  visit.connection = id;
  cluster_->play(std::move(visit));
}

void Gateway::read_requests(Id id, bool is_last) {
  Connection& connection = connections_.at(id);
  try {
    while (connection.ending == Ending::none && !connection.session.is_ending &&
           (is_last || has_room(connection))) {
      const std::optional<std::string_view> frame = next_frame(connection);
      if (!frame) break;
      connection.read += size_bytes + frame->size();
      const bool is_token =
          connection.session.has_bare_tokens && !is_authenticated(connection.session);
      relay(id, is_token ? begin_bare_token(connection.session, *frame) : begin(id, *frame));
    }
  } catch (const BadRequest& problem) {
    refuse(id, problem.what());
  }
  if (2 * connection.read >= connection.input.size())
    connection.input.erase(0, std::exchange(connection.read, 0));
  if (connection.input.empty() && connection.input.capacity() > 4 * buffer_bytes)
    connection.input.shrink_to_fit();
}

Gateway::Pending Gateway::begin(Id id, std::string_view frame) {
  Connection& connection = connections_.at(id);
  Session& session = connection.session;
  std::int16_t key = 0;
  Dialect dialect;
  std::int32_t correlation = 0;
  Text client_id;
  Decoder header{frame, {}};
  header(key, dialect.version, correlation, client_id);

  const ServedApi* api = served_api(key);
  if (api == nullptr) throw BadRequest{fmt::format("API {} is not served", key)};
  const Release release = cluster_->cluster().nodes.release_of(cluster_->node_of(session.broker));
  const bool is_known =
      dialect.version >= api->oldest && dialect.version <= api->newest_in(release);
  if (!is_known && key != ServedApi::api_versions)
    throw BadRequest{fmt::format("version {} of {} is not served", dialect.version, api->name)};
  if (!is_authenticated(session) && key != ServedApi::api_versions &&
      key != ServedApi::sasl_handshake && key != ServedApi::sasl_authenticate)
    throw BadRequest{fmt::format("{} comes before SASL authentication", api->name)};
  if (!connection.is_relayed) {
    session.machine = cluster_->roster.machine(client_id);
    cluster_->play({.client = session.machine,
                    .connection = id,
                    .kind = scenario::Visit::Kind::connect,
                    .broker = session.broker});
    connection.is_relayed = true;
  }

  // A client that is newer than its broker is told this API's versions, in the oldest form.
  if (!is_known) {
    auto versions = std::make_unique<Served<ApiVersions>>(*cluster_, session, Dialect{});
    versions->response = {Error::unsupported_version,
                          {{key, api->oldest, api->newest_in(release)}}};
    return {std::move(versions), correlation};
  }
  dialect.is_flexible = dialect.version >= api->flexible_since;
  Decoder body{header.rest(), dialect};
  body.read_tags();
  return {api->begin(*cluster_, session, body), correlation,
          dialect.is_flexible && key != ServedApi::api_versions};
}

Gateway::Pending Gateway::begin_bare_token(Session& session, std::string_view token) {
  auto served = std::make_unique<Served<SaslAuthenticate>>(*cluster_, session, Dialect{});
  served->request.token.bytes = token;
  serve(*served);
  return {std::move(served)};
}

// Even what a handler has answered by itself must get to the broker and back.
void Gateway::relay(Id id, Pending pending) {
  Connection& connection = connections_.at(id);
  Exchange& exchange = *pending.exchange;
  if (exchange.calls.empty() && !exchange.is_one_way) ask_nothing(exchange);
  for (Exchange::Call& call : exchange.calls) play(id, call.visit);
  if (exchange.complaint) throw BadRequest{*exchange.complaint};
  if (exchange.is_one_way) {
    connection.untaken += exchange.calls.size();
  } else {
    connection.pending.push_back(std::move(pending));
  }
}

std::set<Gateway::Id> Gateway::run_until(Instant until) {
  cluster_->run.run_until(until);
  cluster_->run.take_deliveries(deliveries_);
  std::set<Id> changed;
  for (const Delivery& delivery : deliveries_) {
    if (!connections_.contains(delivery.connection) || ending(delivery.connection) != Ending::none)
      continue;
    changed.insert(delivery.connection);
    try {
      deliver(delivery);
    } catch (const BadRequest& problem) {
      refuse(delivery.connection, problem.what());
    }
  }
  for (const Id id : changed) read_requests(id);
  return changed;
}

void Gateway::deliver(const Delivery& delivery) {
  Connection& connection = connections_.at(delivery.connection);
  if (delivery.kind == Delivery::Kind::closed) {
    connection.is_relayed = false;
    for (const auto& attempt : connection.session.last_acknowledged)
      cluster_->numbers.doubt_answer(*attempt);
    end(delivery.connection, Ending::reset);
  } else if (delivery.kind == Delivery::Kind::taken) {
    --connection.untaken;
  } else {
    Exchange& exchange = *connection.pending.front().exchange;
    exchange.calls.front().on_reply(delivery.response);
    exchange.calls.pop_front();
    if (exchange.calls.empty()) respond(connection);
    if (connection.session.is_ending && connection.pending.empty())
      refuse(delivery.connection, "authentication failed");
  }
}

void Gateway::respond(Connection& connection) {
  const auto [exchange, correlation, has_header_tags] = std::move(connection.pending.front());
  connection.pending.pop_front();
  if (exchange->on_last_reply) exchange->on_last_reply();
  if (!correlation && connection.session.is_ending)
    return;  // a bare token has no place for an error
  std::string& out = connection.output;
  const std::size_t start = out.size();
  out.append(size_bytes, '\0');
  if (correlation) {
    put_fixed(out, *correlation);
    if (has_header_tags) put_varint(out, 0);
    exchange->write(out);
  } else {
    out += static_cast<const Served<SaslAuthenticate>&>(*exchange).response.token.bytes;
  }
  put_fixed_at(out, start, static_cast<std::uint32_t>(out.size() - start - size_bytes));
}

std::string Gateway::take_output(Id id) {
  std::string output = std::exchange(connections_.at(id).output, {});
  read_requests(id);
  return output;
}

void Gateway::refuse(Id id, std::string_view why) {
  const Connection& connection = connections_.at(id);
  const Session& session = connection.session;
  cluster_->options.log(fmt::format(
      "broker-{} closes a connection{}: {}", raw(session.broker),
      connection.is_relayed ? " of " + cluster_->cluster().layout().name_of(session.machine) : "",
      why));
  end(id, Ending::close);
}

void Gateway::end(Id id, Ending how) {
  Connection& connection = connections_.at(id);
  connection.ending = how;
  if (std::exchange(connection.is_relayed, false))
    cluster_->play({.client = connection.session.machine,
                    .connection = id,
                    .kind = scenario::Visit::Kind::close});
  for (const Pending& each : std::exchange(connection.pending, {})) {
    if (each.exchange->on_loss) each.exchange->on_loss();
  }
}

// What it had sent would be in a real broker's socket, to be served all the same.
void Gateway::forget(Id id) {
  read_requests(id, true);
  end(id, Ending::close);
  connections_.erase(id);
}

}  // namespace highwater::wire
