// Broker 1 alone, without a controller. The test plays every other node, message by message.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "run/blueprint.hpp"
#include "tests/support/play.hpp"

namespace highwater::broker {

class Rig {
 public:
  struct Received {
    Instant at;
    Message message;
  };

  // The scenario gives the settings, the disk and the topics.
  explicit Rig(std::string_view json);

  ConnectionId connect();
  void send(ConnectionId connection, Message message);
  // Sends it, and waits a millisecond for the broker to deal with it.
  void say(ConnectionId connection, Message message);
  void wait(Duration time);

  // With one batch of `records` records.
  [[nodiscard]] static ProduceRequest produce(Acks acks, std::uint32_t partition = 0,
                                              std::int32_t records = 1);
  // Both begin a session on partition 0.
  [[nodiscard]] static FetchRequest consumer_fetch(std::int64_t offset);
  [[nodiscard]] FetchRequest follower_fetch(std::int32_t broker, std::int64_t offset) const;

  const std::vector<Received>& received(ConnectionId connection) { return received_[connection]; }
  template <class Expected>
  const Expected& last(ConnectionId connection) {
    REQUIRE_FALSE(received(connection).empty());
    return std::get<Expected>(received(connection).back().message);
  }
  [[nodiscard]] bool is_closed(ConnectionId id) const { return contains(closed_, id); }
  // The latest connection that the broker opened.
  [[nodiscard]] ConnectionId fetcher() const { return fetcher_; }

  [[nodiscard]] Instant now() const { return environment_.world.now(); }
  [[nodiscard]] const Partition& partition() const { return *broker_->replicas().find({}); }
  sim::Disk& disk() { return environment_.world.disk(server_); }
  void slow_disk(Duration by) { disk().set_slowness(environment_.world.agenda(), by); }

 private:
  void hear(const Input& input);

  cluster::Blueprint blueprint_;
  Environment environment_{.world = {1, {}}};
  NodeId server_;
  NodeId peer_;
  std::optional<Broker> broker_;
  std::map<ConnectionId, std::vector<Received>> received_;
  std::vector<ConnectionId> closed_;
  ConnectionId fetcher_{};
};

}  // namespace highwater::broker
