// Carries the markers of this broker's transaction coordinators to the leaders of their partitions,
// with one request in flight to each: Kafka's TransactionMarkerChannelManager. It never gives up.
#pragma once

#include <map>

#include "kafka/broker/coordinator_runtime.hpp"
#include "kafka/membership/peer_client.hpp"

namespace highwater::broker {

class MarkerChannel {
 public:
  using Parts = CoordinatorRuntime::Parts;

  explicit MarkerChannel(const ServerSettings& settings)
      : client_({}, settings.connection, tag(Owner::marker_channel, Kind::client), broker_port) {}

  // Whatever is wanted, and not in flight.
  void send(Context& context, CoordinatorRuntime& coordinators, const Parts& parts);
  // For inputs whose owner is Owner::marker_channel.
  void handle(Context& context, const Input& input, CoordinatorRuntime& coordinators,
              const Parts& parts);
  void close(Context& context) { client_.close(context); }

 private:
  enum class Kind : std::uint8_t { client, retry };
  using Markers = std::vector<transaction::Marker>;

  struct Destination {
    Markers in_flight;
    Instant not_before;
    std::int64_t failures = 0;
  };

  [[nodiscard]] bool is_in_flight(const transaction::Marker& marker) const;
  void send_to(Context& context, NodeId leader, Markers markers, Duration timeout);
  void take(Context& context, const membership::Answer& answer, CoordinatorRuntime& coordinators,
            const Parts& parts);
  void retry_by(Context& context, Instant at);

  membership::PeerClient client_;
  std::map<membership::PeerIndex, Destination> destinations_;
  Alarm retry_;
};

}  // namespace highwater::broker
