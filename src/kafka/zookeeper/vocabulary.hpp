// What ZooKeeper mode takes from the layer that it shares with KRaft.
#pragma once

#include "kafka/membership/controller_channel.hpp"
#include "kafka/membership/listener.hpp"
#include "kafka/membership/notice.hpp"
#include "kafka/membership/peer_client.hpp"
#include "kafka/membership/setup.hpp"

namespace highwater::zookeeper {

using namespace membership;

[[nodiscard]] constexpr bool is_majority(std::size_t count, std::size_t servers) {
  return 2 * count > servers;
}

// For a NetworkClient whose caller does the backing off.
[[nodiscard]] inline ConnectionSettings blocking_connections(const ServerSettings& settings) {
  ConnectionSettings connection = settings.connection;
  connection.reconnect_backoff = connection.reconnect_backoff_max = {};
  connection.connection_setup_timeout =
      std::min(connection.connection_setup_timeout, settings.zookeeper.controller_socket_timeout);
  return connection;
}

}  // namespace highwater::zookeeper
