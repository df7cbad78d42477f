// Connections that behave like TCP on Linux: in order or not at all, silent when cut, with
// retransmissions that back off. A message travels as one packet. Slow start, fast retransmit and
// keep-alive probes are not modelled.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "sim/event.hpp"
#include "sim/fifo.hpp"
#include "sim/links.hpp"

namespace highwater::sim {

// A message as the network sees it. Its contents stay with the World, under `slot`.
struct Parcel {
  std::uint32_t slot = 0;
  MessageKind kind{};
  Bytes bytes = 0;
};

// Counts the times that a machine has moved.
enum class Address : std::uint32_t {};

// What a socket has for its process.
struct SocketInput {
  NodeId node{};
  Cause cause = Cause::message;
  bool was_held = false;
  Tag tag;
  ConnectionId connection{};
  Parcel parcel;
};

class Network {
 public:
  // The sender's and the receiver's socket buffers together.
  static constexpr Bytes socket_buffers = Bytes{256} * 1024;

  Network(const NetworkSpec& spec, Random random) : links_(spec, random) {}

  void add_machine(std::uint64_t key, const Location& location);

  // System calls. On a connection that is gone, they do nothing.
  void listen(NodeId node, Port port, Tag tag);
  void stop_listening(NodeId node, Port port);
  ConnectionId connect(Agenda& agenda, NodeId from, NodeId to, Port port, Tag tag, Address at = {});
  // What is sent to its earlier addresses vanishes, unless those are forwarded.
  void move(NodeId node, Address to);
  void forward_old_addresses() { drops_misaddressed_ = false; }
  // The message starts to leave `after` from now. It is `late` on top of that, which holds up no
  // other connection. Returns false if the peer has reset the connection; the message is then
  // dropped, and what is still unread with it.
  bool send(Agenda& agenda, ConnectionId id, const Parcel& parcel, Duration after, Duration late);
  // Whether all that was sent fits in the socket buffers. If not, Cause::written follows.
  bool await_written(ConnectionId id);
  // What was sent is still delivered.
  void close(Agenda& agenda, ConnectionId id);
  void retag(ConnectionId id, Tag tag);
  // A muted socket keeps what arrives, the peer's close included.
  void mute(ConnectionId id);
  void unmute(Agenda& agenda, ConnectionId id);
  [[nodiscard]] std::optional<NodeId> peer(ConnectionId id);

  // What happens to machines.
  void end_process(Agenda& agenda, NodeId node, Duration teardown);
  void set_paused(Agenda& agenda, NodeId node, bool paused);
  void power_off(Instant now, NodeId node);
  void power_on(NodeId node) { hosts_[raw(node)].powered = true; }

  [[nodiscard]] bool is_powered(NodeId node) const { return hosts_[raw(node)].powered; }
  [[nodiscard]] bool is_listening(NodeId node, Port port) const {
    const auto& listeners = hosts_[raw(node)].listeners;
    return std::ranges::count(listeners, port, &std::pair<Port, Tag>::first) > 0;
  }

  Links& links() { return links_; }
  [[nodiscard]] const Links& links() const { return links_; }
  FaultId add_fault(LinkFault fault) { return links_.add_fault(std::move(fault)); }
  void remove_fault(Agenda& agenda, FaultId id);
  // Breaks the connections between the two sets, and says how many there were.
  int reset(Agenda& agenda, const NodeSet& one, const NodeSet& other);

  // Handles an Event::Type::arrival or Event::Type::readable.
  std::optional<SocketInput> handle(Agenda& agenda, const Event& event);

  // Slots of parcels that nobody will read any more. The caller empties it.
  std::vector<std::uint32_t>& discarded() { return discarded_; }
  [[nodiscard]] std::size_t connection_count() const { return connections_.size(); }

 private:
  struct Packet {
    enum class Type : std::uint8_t { syn, syn_ack, data, fin, rst };
    Type type = Type::data;
    Parcel parcel;
    Instant departs;
    Instant arrives;  // unless a fault gets in the way

    [[nodiscard]] Cause cause() const;
  };

  // One end of a connection, with all that it has sent and the other end has not yet read.
  struct Socket {
    enum class State : std::uint8_t {
      unborn,  // the handshake has not reached it
      open,
      closed,  // the process has let go, or the machine lost power
    };

    std::uint32_t slot = 0;  // its connection's
    std::uint8_t side = 0;
    Route route;
    Tag tag;
    State state = State::unborn;
    Address address{};  // its own
    bool muted = false;
    bool was_reset = false;
    bool wants_written = false;
    bool readable_scheduled = false;
    std::uint8_t retransmissions = 0;
    std::uint32_t arrival_stamp = 0;
    Fifo<Packet> sent;
    std::size_t arrived = 0;  // how many of `sent` wait in the other machine's kernel
    Bytes unread_bytes = 0;

    [[nodiscard]] bool has_written() const {
      return wants_written && unread_bytes <= socket_buffers;
    }
  };

  struct Connection {
    std::array<Socket, 2> sockets;  // the opener's first
    Port port{};
    std::uint32_t generation = 0;  // 0 once both ends are done
  };

  struct Host {
    bool powered = true;
    bool paused = false;
    std::vector<std::pair<Port, Tag>> listeners;
    Address address{};
  };

  // Its neighbour in Connection::sockets.
  static Socket& peer_of(Socket& socket) { return *(&socket + (socket.side == 0 ? 1 : -1)); }
  [[nodiscard]] ConnectionId id_of(const Socket& socket) const;
  // Null if the connection is gone.
  Socket* find_open(ConnectionId id) {
    const std::uint32_t slot = static_cast<std::uint32_t>(raw(id)) >> 1U;
    if (slot >= connections_.extent()) return nullptr;
    Connection& connection = connections_[slot];
    Socket& socket = connection.sockets[raw(id) & 1U];
    const bool is_open =
        connection.generation == raw(id) >> 32U && socket.state == Socket::State::open;
    return is_open ? &socket : nullptr;
  }
  std::vector<std::reference_wrapper<Socket>> sockets_on(std::optional<NodeId> node);

  void transmit(Agenda& agenda, Socket& sender, Packet::Type type, const Parcel& parcel = {},
                Duration after = {}, Duration late = {});
  void schedule_arrival(Agenda& agenda, Socket& sender, Instant at);
  std::optional<SocketInput> arrive(Agenda& agenda, Socket& sender);
  bool is_held_up(Agenda& agenda, Socket& sender);
  void retransmit(Agenda& agenda, Socket& sender);
  void retime(Socket& sender, Instant now);
  void accept(Agenda& agenda, Socket& acceptor);
  void bounce(Agenda& agenda, Socket& closed);
  void deliver_reset(Agenda& agenda, Socket& socket);

  bool has_input(Socket& reader) {
    const bool has_news = peer_of(reader).arrived > 0 || reader.was_reset;
    return ((has_news && !reader.muted) || reader.has_written()) &&
           reader.state == Socket::State::open && !hosts_[raw(reader.route.from)].paused;
  }
  void check_readable(Agenda& agenda, Socket& reader) {
    if (!reader.readable_scheduled && has_input(reader)) schedule_readable(agenda, reader);
  }
  void schedule_readable(Agenda& agenda, Socket& reader);
  std::optional<SocketInput> read(Agenda& agenda, Socket& reader);

  void shut(Agenda& agenda, Socket& closing, Duration after = {});
  void discard_in_transit(Socket& sender, std::size_t keep = 0);
  void discard_unread(Socket& reader);
  void discard(const Packet& packet, Socket& sender);
  void free_if_done(std::uint32_t slot);

  Links links_;
  std::vector<Host> hosts_;
  bool drops_misaddressed_ = false;
  Slab<Connection> connections_;
  std::vector<std::uint32_t> discarded_;
  std::uint32_t next_generation_ = 1;
  std::uint32_t next_stamp_ = 1;
};

}  // namespace highwater::sim
