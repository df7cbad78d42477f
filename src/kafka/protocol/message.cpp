#include "kafka/protocol/message.hpp"

#include <boost/mp11/algorithm.hpp>
#include <memory>

#include "sim/assert.hpp"

namespace highwater {
namespace {

constexpr Bytes header_bytes = 64;
constexpr Bytes entry_bytes = 32;

Bytes bytes_for(std::size_t entries) {
  return entry_bytes * static_cast<Bytes>(entries);
}

Bytes body_size(const ProduceRequest& request) {
  Bytes bytes = bytes_for(request.partitions.size());
  for (const auto& partition : request.partitions) bytes += partition.batch.bytes;
  return bytes;
}

Bytes body_size(const FetchResponse& response) {
  return bytes_for(response.partitions.size()) + bytes_in(response.batches);
}

Bytes body_size(const MetadataResponse& response) {
  Bytes bytes = bytes_for(response.brokers.size());
  for (const auto& topic : response.topics) bytes += bytes_for(topic.partitions.size());
  return bytes;
}

Bytes body_size(const QuorumFetchResponse& response) {
  if (response.entries.empty()) return 0;
  return entry_bytes * (response.entries.back().end_offset() - response.entries[0].base_offset);
}

Bytes body_size(const FetchSnapshotResponse& response) {
  return response.bytes;
}

Bytes body_size(const ZooKeeperResponse& response) {
  Bytes bytes = 0;
  for (const ZkResult& result : response.results) bytes += bytes_for(result.nodes.size() + 1);
  return bytes;
}

template <class Body>
Bytes body_size(const Body& body) {
  if constexpr (requires { body.partitions.size(); }) {
    return bytes_for(body.partitions.size());
  } else {
    return 0;
  }
}

}  // namespace

Message::Message() = default;
Message::Message(const Message& other) = default;
Message::Message(Message&& other) noexcept = default;
Message::~Message() = default;

Message& Message::operator=(const Message& other) {
  return *this = Message{other};
}

// The variant's own would add an assignment for each of its alternatives, which gains nothing.
Message& Message::operator=(Message&& other) noexcept {
  if (this == &other) return *this;
  std::destroy_at(this);
  return *std::construct_at(this, std::move(other));
}

// Message lists its pairs in the order of Api, but for the one pair that serves two kinds of fetch.
Api api_of(const Message& message) {
  static_assert(std::variant_size_v<MessageBody> == std::size_t{2} * raw(Api::zookeeper_quorum));
  if (const auto* fetch = std::get_if<FetchRequest>(&message)) {
    return fetch->replica ? Api::replica_fetch : Api::consumer_fetch;
  }
  if (const auto* fetched = std::get_if<FetchResponse>(&message)) {
    return fetched->to_replica ? Api::replica_fetch : Api::consumer_fetch;
  }
  const std::size_t pair = message.index() / 2;
  return static_cast<Api>(pair < raw(Api::consumer_fetch) ? pair : pair + 1);
}

Message error_response(Api api, Error error) {
  const std::size_t pair = api <= Api::consumer_fetch ? raw(api) : raw(api) - 1U;
  return boost::mp11::mp_with_index<std::variant_size_v<MessageBody>>(
      2 * pair + 1, [error](auto index) -> Message {
        using Response = std::variant_alternative_t<index, MessageBody>;
        if constexpr (requires { &Response::error; }) {
          Response response;
          response.error = error;
          return response;
        }
        HW_UNREACHABLE();
      });
}

Error error_in(const Message& response) {
  return std::visit(
      [](const auto& body) {
        if constexpr (requires { body.error; }) return body.error;
        return Error::none;
      },
      response);
}

Bytes wire_size(const Message& message) {
  return header_bytes + std::visit([](const auto& body) { return body_size(body); }, message);
}

}  // namespace highwater
