// What the world can tell a process.
#pragma once

#include <cstdint>

namespace highwater::sim {

// A machine, and the one process that may run on it.
enum class NodeId : std::uint32_t {};

// Never reused: the id of a closed connection stays harmless.
enum class ConnectionId : std::uint64_t {};
// The id by which the peer knows the same connection.
[[nodiscard]] constexpr ConnectionId other_end(ConnectionId id) {
  return ConnectionId{static_cast<std::uint64_t>(id) ^ 1U};
}

enum class FileId : std::uint32_t {};
enum class Port : std::uint8_t {};

// What a message is, as far as a selective delay can tell. Below 64.
enum class MessageKind : std::uint8_t {};

// Tells apart the parts of a process that use the same tags.
enum class LaneId : std::uint8_t {};

// A process's own note on a timer, connection or disk operation, handed back with each input.
struct Tag {
  std::uint8_t owner = 0;
  std::uint8_t kind = 0;
  LaneId lane{};
  std::uint32_t index = 0;
  bool operator==(const Tag&) const = default;
};

enum class Cause : std::uint8_t {
  timer,
  connected,  // a connection that this process opened is ready
  accepted,   // a peer has connected; the tag is the listener's
  message,
  written,       // all that was sent now fits in the socket buffers, having not fitted before
  disconnected,  // refused, reset, timed out or closed by the peer; the connection is gone
  disk_done,
  disk_failed,
};

template <class Payload>
struct Input {
  NodeId node{};
  Cause cause = Cause::timer;
  bool was_held = false;  // a timer that came due while the process was paused
  Tag tag;
  ConnectionId connection{};
  Payload* message = nullptr;  // for Cause::message; may be moved from; valid until the next input
};

}  // namespace highwater::sim
