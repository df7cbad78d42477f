// The controller listener serves one request per connection at a time, so answers are in order.
#pragma once

#include <utility>

#include "kafka/runtime/context.hpp"

namespace highwater::membership {

// Mutes the connection until respond().
inline void begin_serving(Context& context, ConnectionId connection) {
  context.mute(connection);
}

inline void respond(Context& context, ConnectionId connection, Message&& response) {
  context.send(connection, std::move(response));
  context.unmute(connection);
}

}  // namespace highwater::membership
