#pragma once

#include <boost/container/flat_map.hpp>
#include <optional>
#include <utility>

#include "kafka/controller/cluster_view.hpp"
#include "kafka/protocol/controller_messages.hpp"

namespace highwater::kraft {

// Registrations, heartbeats and sessions, as Kafka's ClusterControlManager and
// BrokerHeartbeatManager decide them. What it remembers is in no log, and so ends with a failover.
class BrokerSessions {
 public:
  // Every broker that is not fenced, even a dead one, gets a whole session. With a `hash_key` of 0,
  // sessions that expire together go by their brokers' ids.
  BrokerSessions(const MetadataImage& image, Duration session_timeout, Instant now,
                 std::uint64_t hash_key);
  // As if every broker had reported that it has applied the image.
  void assume_caught_up(const MetadataImage& image);

  // The caller must write each decision's records, at the image's end, before the next call.
  controller::Decision<BrokerRegistrationResponse> register_broker(
      const controller::ClusterView& cluster, const BrokerRegistrationRequest& request,
      Instant now);
  controller::Decision<BrokerHeartbeatResponse> heartbeat(const controller::ClusterView& cluster,
                                                          const BrokerHeartbeatRequest& request,
                                                          Instant now);
  // None if no session has expired. There are no records if that broker has since registered anew.
  std::optional<controller::RecordList> expire_one(const controller::ClusterView& cluster,
                                                   Instant now);

  [[nodiscard]] Instant next_expiry(Instant now) const;

 private:
  // BrokerControlState
  enum class State : std::uint8_t { fenced, unfenced, controlled_shutdown, shutdown_now };

  struct Progress {
    MetadataOffset registered_end;  // it is caught up once it has applied this much
    MetadataOffset applied_end;
    std::optional<MetadataOffset> shutdown_end;  // of the records that moved its leaderships
  };

  [[nodiscard]] bool has_expired(Instant contact, Instant now) const;
  [[nodiscard]] bool has_session(const BrokerRegistration& broker, Instant now) const;
  [[nodiscard]] State state_of(const BrokerRegistration& broker) const;
  [[nodiscard]] State next_state(const MetadataImage& image, State state,
                                 const BrokerHeartbeatRequest& request) const;
  [[nodiscard]] bool all_active_have_applied(const MetadataImage& image, MetadataOffset end) const;
  static controller::RecordList enter(const controller::ClusterView& cluster, BrokerId broker,
                                      State state);

  Duration session_timeout_;
  std::uint64_t hash_key_;
  // Any heartbeat starts a session, a fenced broker's too, and only time ends it. Before 4.0
  // a fenced broker had none.
  boost::container::flat_map<std::pair<BrokerId, BrokerEpoch>, Instant> contacts_;
  boost::container::flat_map<BrokerId, Progress> progress_;  // of every registered broker
};

}  // namespace highwater::kraft
