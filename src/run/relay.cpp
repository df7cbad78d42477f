#include "run/relay.hpp"

namespace highwater::cluster {

void Relay::play(Context& context, scenario::Visit visit) {
  using Kind = scenario::Visit::Kind;
  const auto known = connections_.find(visit.connection);
  if (known == connections_.end()) {
    if (visit.kind == Kind::connect) connect(context, visit);
  } else if (visit.kind != Kind::request) {
    context.close(known->second.id);
    connections_.erase(known);
  } else if (known->second.is_open) {
    send(context, known->second, std::move(visit));
  } else {
    known->second.unsent.push_back(std::move(visit));
  }
}

void Relay::connect(Context& context, const scenario::Visit& visit) {
  const std::optional<NodeId> broker = context.address_of(visit.broker);
  if (!broker) return;
  connections_[visit.connection] = {
      context.connect(*broker, broker_port, tag(Owner::client, 0, visit.connection)), visit.broker};
}

void Relay::send(Context& context, Connection& connection, scenario::Visit visit) {
  const auto* produce = std::get_if<ProduceRequest>(&visit.request);
  if (produce != nullptr) producers_.note_sent(context, connection.broker, *produce, visit.notes);
  if (const auto* ending = std::get_if<EndTxnRequest>(&visit.request))
    producers_.note_sent(*ending);
  if (const auto* fetch = std::get_if<FetchRequest>(&visit.request))
    RealConsumers::note_sent(*fetch, connection.fetching);

  const bool is_one_way = produce != nullptr && produce->acks == Acks::none;
  if (!is_one_way) connection.asked.push_back({visit.account, visit.request});
  connection.untaken += static_cast<int>(is_one_way);
  if (context.send(connection.id, std::move(visit.request)) && is_one_way &&
      context.await_written(connection.id))
    report_taken(context, visit.connection, connection);
}

void Relay::report_taken(Context& context, std::uint32_t number, Connection& connection) {
  for (; connection.untaken > 0; --connection.untaken)
    context.deliver({number, Delivery::Kind::taken});
}

void Relay::handle(Context& context, const Input& input) {
  const std::uint32_t number = input.tag.index;
  Connection& connection = connections_.at(number);
  if (input.cause == Cause::connected) {
    connection.is_open = true;
    while (!connection.unsent.empty()) send(context, connection, connection.unsent.pop_front());
  } else if (input.cause == Cause::message) {
    receive(context, connection, *input.message);
    context.deliver({number, Delivery::Kind::response, std::move(*input.message)});
  } else if (input.cause == Cause::written) {
    report_taken(context, number, connection);
  } else {
    if (!connection.asked.empty())
      context.observe_for(
          connection.asked.front().account,
          ClientSawError{.error = Error::network_exception, .broker = connection.broker});
    connections_.erase(number);
    context.deliver({number, Delivery::Kind::closed});
  }
}

void Relay::receive(Context& context, Connection& connection, const Message& response) {
  const auto [account, request] = connection.asked.pop_front();
  if (const auto* produced = std::get_if<ProduceResponse>(&response)) {
    producers_.note_answer(context, connection.broker, std::get<ProduceRequest>(request),
                           *produced);
  } else if (const auto* ended = std::get_if<EndTxnResponse>(&response)) {
    if (ended->error == Error::none) producers_.note_end(context, std::get<EndTxnRequest>(request));
  } else if (const auto* fetched = std::get_if<FetchResponse>(&response)) {
    consumers_.note_answer(context, account, connection.broker, connection.fetching, *fetched);
  } else if (const Error error = error_in(response); error == Error::sasl_authentication_failed) {
    context.observe(ClientSawError{.error = error, .broker = connection.broker});
  }
}

void Relay::abandon(Context& context) {
  for (const auto& [number, connection] : std::exchange(connections_, {}))
    context.close(connection.id);
  producers_.abandon(context);
}

}  // namespace highwater::cluster
