#include "kafka/runtime/context.hpp"

namespace highwater {

std::optional<NodeId> Context::address_of(BrokerId broker) const {
  const auto entry = site().addresses.find(broker);
  if (entry == site().addresses.end()) return std::nullopt;
  return entry->second;
}

sim::Address Context::resolve(NodeId server, std::optional<HostName> name) {
  Dns& dns = environment_->dns;
  return dns.resolve(self_, server, name.value_or(dns.name_of(server)), now(), site().dns_cache);
}

std::string_view Context::client_id_on(ConnectionId connection) {
  const std::optional<NodeId> peer = network().peer(connection);
  if (!peer || !site().client_ids) return {};
  return (*site().client_ids)[raw(*peer)];
}

bool Context::send_sized(ConnectionId connection, Message&& message, Bytes bytes, Duration after) {
  const sim::MessageKind kind{raw(api_of(message))};
  if (wants_detail()) [[unlikely]]
    observe_sent(connection, message, bytes);
  return world().send(self_, connection, std::move(message), kind, bytes, after);
}

void Context::observe_sent(ConnectionId connection, const Message& message, Bytes bytes) {
  if (const auto peer = network().peer(connection)) {
    observe(MessageSent{*peer, api_of(message), is_request(message), bytes, connection});
    observe_batches(message, BatchMoved::Stage::sent, now());
  }
}

void Context::observe_batches(const Message& message, BatchMoved::Stage stage, Instant at) {
  const auto* request = std::get_if<ProduceRequest>(&message);
  if (request == nullptr) return;
  for (const auto& [id, batch, topic] : request->partitions) {
    if (!batch.is_marker()) observe(BatchMoved{id, batch, stage, at});
  }
}

}  // namespace highwater
