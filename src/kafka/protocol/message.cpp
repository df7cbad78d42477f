#include "kafka/protocol/message.hpp"

#include <array>
#include <boost/mp11/algorithm.hpp>
#include <memory>
#include <optional>
#include <type_traits>

#include "kafka/protocol/exchanges.hpp"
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

Bytes body_size(const WriteTxnMarkersRequest& request) {
  return body_size(request.markers);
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

template <class Body>
struct Carries {
  template <class Each>
  using fn = std::bool_constant<OneOf<Body, typename Each::Request, typename Each::Response>>;
};

template <class Body>
using ExchangeOf = boost::mp11::mp_front<boost::mp11::mp_copy_if_q<Exchanges, Carries<Body>>>;

template <class... Bodies>
constexpr auto apis_of(boost::mp11::mp_identity<std::variant<Bodies...>> /*of*/) {
  return std::array{ExchangeOf<Bodies>::api...};
}
constexpr auto api_by_index = apis_of(boost::mp11::mp_identity<MessageBody>{});

// is_request goes by a message's place in the variant.
template <class Body>
using IsInPlace = std::bool_constant<std::is_same_v<Body, typename ExchangeOf<Body>::Request> ==
                                     (boost::mp11::mp_find<MessageBody, Body>::value % 2 == 0)>;
static_assert(boost::mp11::mp_all_of<MessageBody, IsInPlace>::value);

template <class Body>
concept HasError = requires { &Body::error; };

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

Api api_of(const Message& message) {
  if (const auto* request = std::get_if<FetchRequest>(&message))
    return request->replica ? Api::replica_fetch : Api::consumer_fetch;
  if (const auto* response = std::get_if<FetchResponse>(&message))
    return response->to_replica ? Api::replica_fetch : Api::consumer_fetch;
  return api_by_index[message.index()];
}

Message error_response(Api api, Error error) {
  Message response;
  boost::mp11::mp_for_each<Exchanges>([&]<class Each>(Each) {
    using Response = Each::Response;
    if constexpr (HasError<Response>) {
      if (Each::api == api) response.emplace<Response>().error = error;
    }
  });
  HW_ASSERT(!is_request(response));
  return response;
}

Error error_in(const Message& response) {
  return std::visit(Overloaded{[](const HasError auto& body) { return body.error; },
                               [](const auto&) { return Error::none; }},
                    response);
}

Bytes wire_size(const Message& message) {
  return header_bytes + std::visit([](const auto& body) { return body_size(body); }, message);
}

}  // namespace highwater
