#include "kafka/broker/marker_channel.hpp"

#include <algorithm>

namespace highwater::broker {

namespace {

// Kafka tries again at once, as often as the network lets it. Here that loop slows down.
constexpr Backoff marker_backoff{1ms, 100ms};

}  // namespace

// A partition that the metadata does not have is taken to be deleted, and gets no marker.
void MarkerChannel::send(Context& context, CoordinatorRuntime& coordinators, const Parts& parts) {
  const MetadataImage& metadata = parts.replicas.metadata();
  std::map<NodeId, Markers> by_leader;
  for (const transaction::Marker& marker : coordinators.markers()) {
    if (is_in_flight(marker)) continue;
    const PartitionState* state = metadata.find(marker.partition);
    const BrokerRegistration* leader =
        state != nullptr && state->leader ? metadata.find(*state->leader) : nullptr;
    if (state == nullptr) {
      coordinators.on_marker(context, marker, Error::unknown_topic_or_partition, parts);
    } else if (leader == nullptr || leader->fenced) {
      retry_by(context, context.now() + marker_backoff.max);
    } else {
      by_leader[context.address_of(leader->id).value()].push_back(marker);
    }
  }
  for (auto& [leader, markers] : by_leader)
    send_to(context, leader, std::move(markers),
            parts.replicas.settings().connection.request_timeout);
}

bool MarkerChannel::is_in_flight(const transaction::Marker& marker) const {
  return std::ranges::any_of(
      destinations_, [&](const auto& each) { return contains(each.second.in_flight, marker); });
}

void MarkerChannel::send_to(Context& context, NodeId leader, Markers markers, Duration timeout) {
  const membership::PeerIndex peer = client_.index_of(leader);
  Destination& destination = destinations_[peer];
  if (!destination.in_flight.empty()) return;
  if (context.now() < destination.not_before) {
    retry_by(context, destination.not_before);
    return;
  }
  WriteTxnMarkersRequest request{{.acks = Acks::all, .timeout = timeout}};
  for (const transaction::Marker& marker : markers) {
    Batch batch = marker.batch;
    batch.records.producer = context.self();
    batch.timestamp = context.now();
    request.markers.partitions.push_back({marker.partition, batch});
  }
  destination.in_flight = std::move(markers);
  client_.send(context, peer, std::move(request));
}

void MarkerChannel::handle(Context& context, const Input& input, CoordinatorRuntime& coordinators,
                           const Parts& parts) {
  if (Kind{input.tag.kind} == Kind::client) {
    client_.handle(context, input);
  } else if (!retry_.rings(context, input.tag)) {
    return;
  }
  while (!client_.answers().empty())
    take(context, client_.answers().pop_front(), coordinators, parts);
  send(context, coordinators, parts);
}

void MarkerChannel::take(Context& context, const membership::Answer& answer,
                         CoordinatorRuntime& coordinators, const Parts& parts) {
  Destination& destination = destinations_.at(answer.peer);
  const Markers markers = std::exchange(destination.in_flight, {});
  bool has_failed = !answer.response;
  for (std::size_t index = 0; answer.response && index < markers.size(); ++index) {
    const Error error =
        std::get<WriteTxnMarkersResponse>(*answer.response).outcomes.partitions[index].error;
    has_failed |= is_retriable(error);
    if (!is_retriable(error)) coordinators.on_marker(context, markers[index], error, parts);
  }
  if (has_failed)
    destination.not_before =
        context.now() + marker_backoff.after(destination.failures, context.random());
  destination.failures = has_failed ? destination.failures + 1 : 0;
}

void MarkerChannel::retry_by(Context& context, Instant at) {
  if (at < retry_.deadline()) retry_.set(context, at, tag(Owner::marker_channel, Kind::retry));
}

}  // namespace highwater::broker
