// Sockets as processes and machines see them. Packets on their way are in transport.cpp.
#include "sim/network.hpp"

#include <algorithm>
#include <limits>

namespace highwater::sim {

void Network::add_machine(std::uint64_t key, const Location& location) {
  links_.add_machine(key, location);
  hosts_.emplace_back();
}

ConnectionId Network::id_of(const Socket& socket) const {
  return ConnectionId{std::uint64_t{connections_[socket.slot].generation} << 32U |
                      socket.slot << 1U | socket.side};
}

std::vector<std::reference_wrapper<Network::Socket>> Network::sockets_on(
    std::optional<NodeId> node) {
  std::vector<std::reference_wrapper<Socket>> sockets;
  for (std::uint32_t slot = 0; slot < connections_.extent(); ++slot) {
    if (connections_[slot].generation == 0) continue;
    for (Socket& socket : connections_[slot].sockets) {
      if (!node || socket.route.from == node) sockets.emplace_back(socket);
    }
  }
  return sockets;
}

void Network::listen(NodeId node, Port port, Tag tag) {
  stop_listening(node, port);
  hosts_[raw(node)].listeners.emplace_back(port, tag);
}

void Network::stop_listening(NodeId node, Port port) {
  std::erase_if(hosts_[raw(node)].listeners,
                [port](const auto& listener) { return listener.first == port; });
}

ConnectionId Network::connect(Agenda& agenda, NodeId from, NodeId to, Port port, Tag tag,
                              Address at) {
  const std::uint32_t slot =
      connections_.add(Connection{.port = port, .generation = next_generation_++});
  auto& [opener, acceptor] = connections_[slot].sockets;
  opener = {
      slot, 0, links_.route(from, to, true), tag, Socket::State::open, hosts_[raw(from)].address};
  acceptor = {slot, 1, links_.route(to, from, false)};
  acceptor.address = at;
  transmit(agenda, opener, Packet::Type::syn);
  return id_of(opener);
}

void Network::move(NodeId node, Address to) {
  hosts_[raw(node)].address = to;
  drops_misaddressed_ = true;
}

[[gnu::flatten]] bool Network::send(Agenda& agenda, ConnectionId id, const Parcel& parcel,
                                    Duration after, Duration late) {
  Socket* const sender = find_open(id);
  if (sender != nullptr && !sender->was_reset) [[likely]] {
    transmit(agenda, *sender, Packet::Type::data, parcel, after, late);
    return true;
  }
  discarded_.push_back(parcel.slot);
  if (sender != nullptr) {
    discard_unread(*sender);
    unmute(agenda, id);
  }
  return false;
}

bool Network::await_written(ConnectionId id) {
  Socket* const sender = find_open(id);
  if (sender == nullptr || sender->was_reset) return false;
  sender->wants_written = sender->unread_bytes > socket_buffers;
  return !sender->wants_written;
}

void Network::close(Agenda& agenda, ConnectionId id) {
  if (Socket* const socket = find_open(id)) shut(agenda, *socket);
}

void Network::retag(ConnectionId id, Tag tag) {
  if (Socket* const socket = find_open(id)) socket->tag = tag;
}

void Network::mute(ConnectionId id) {
  if (Socket* const socket = find_open(id)) socket->muted = true;
}

void Network::unmute(Agenda& agenda, ConnectionId id) {
  if (Socket* const socket = find_open(id)) {
    socket->muted = false;
    check_readable(agenda, *socket);
  }
}

std::optional<NodeId> Network::peer(ConnectionId id) {
  const Socket* const socket = find_open(id);
  return socket != nullptr ? std::optional{socket->route.to} : std::nullopt;
}

void Network::end_process(Agenda& agenda, NodeId node, Duration teardown) {
  hosts_[raw(node)].listeners.clear();
  hosts_[raw(node)].paused = false;
  for (Socket& socket : sockets_on(node)) {
    if (socket.state == Socket::State::open) shut(agenda, socket, teardown);
  }
}

void Network::set_paused(Agenda& agenda, NodeId node, bool paused) {
  hosts_[raw(node)].paused = paused;
  for (Socket& socket : sockets_on(node)) check_readable(agenda, socket);
}

// What is already on the wire still arrives, but nobody is left to send it again.
void Network::power_off(Instant now, NodeId node) {
  hosts_[raw(node)] = Host{.powered = false, .address = hosts_[raw(node)].address};
  for (Socket& lost : sockets_on(node)) {
    if (lost.state == Socket::State::unborn) continue;
    lost.state = Socket::State::closed;
    lost.retransmissions = std::numeric_limits<std::uint8_t>::max();
    std::size_t departed = lost.arrived;
    while (departed < lost.sent.size() && lost.sent[departed].departs <= now) ++departed;
    discard_in_transit(lost, departed - lost.arrived);
    discard_unread(lost);
    free_if_done(lost.slot);
  }
}

void Network::remove_fault(Agenda& agenda, FaultId id) {
  const LinkFault::Type type = links_.remove_fault(id);
  if (type == LinkFault::Type::cut) return;  // only the next retransmission finds out
  if (type == LinkFault::Type::throttle) links_.clear_reservations(agenda.now());
  for (Socket& sender : sockets_on(std::nullopt)) {
    if (type == LinkFault::Type::throttle) retime(sender, agenda.now());
    if (sender.arrived < sender.sent.size()) {
      schedule_arrival(agenda, sender, sender.sent[sender.arrived].arrives);
    }
  }
}

int Network::reset(Agenda& agenda, const NodeSet& one, const NodeSet& other) {
  int count = 0;
  for (const Socket& near : sockets_on(std::nullopt)) {
    const Route& route = near.route;
    const bool selected = (one.contains(route.from) && other.contains(route.to)) ||
                          (one.contains(route.to) && other.contains(route.from));
    if (!selected || route.from == route.to || near.side != 0) continue;
    count += static_cast<int>(near.state == Socket::State::open);
    for (Socket& each : connections_[near.slot].sockets) {
      discard_unread(each);
      deliver_reset(agenda, each);
    }
    free_if_done(near.slot);
  }
  return count;
}

std::optional<SocketInput> Network::handle(Agenda& agenda, const Event& event) {
  Connection& connection = connections_[event.subject];
  Socket& socket = connection.sockets[event.side];
  if (event.type == Event::Type::arrival) {
    if (socket.arrival_stamp != event.stamp) return std::nullopt;
    return arrive(agenda, socket);
  }
  if (connection.generation != event.stamp) return std::nullopt;
  socket.readable_scheduled = false;
  return read(agenda, socket);
}

void Network::schedule_readable(Agenda& agenda, Socket& reader) {
  reader.readable_scheduled = true;
  agenda.schedule(agenda.now(), {.type = Event::Type::readable,
                                 .side = reader.side,
                                 .subject = reader.slot,
                                 .stamp = connections_[reader.slot].generation});
}

std::optional<SocketInput> Network::read(Agenda& agenda, Socket& reader) {
  std::optional<SocketInput> input;
  if (!has_input(reader)) return input;
  Socket& sender = peer_of(reader);
  input = SocketInput{reader.route.from, Cause::disconnected, false, reader.tag, id_of(reader)};
  if (reader.has_written()) {
    reader.wants_written = false;
    input->cause = Cause::written;
  } else if (sender.arrived > 0) {
    const Packet packet = sender.sent.pop_front();
    --sender.arrived;
    sender.unread_bytes -= packet.parcel.bytes;
    input->cause = packet.cause();
    input->parcel = packet.parcel;
    if (sender.wants_written) check_readable(agenda, sender);
  }
  if (input->cause == Cause::disconnected) [[unlikely]] {
    shut(agenda, reader);
  } else {
    check_readable(agenda, reader);
  }
  return input;
}

[[gnu::noinline]] void Network::shut(Agenda& agenda, Socket& closing, Duration after) {
  closing.state = Socket::State::closed;
  discard_unread(closing);
  if (peer_of(closing).state != Socket::State::open) {
    discard_in_transit(closing);
  } else if (!closing.was_reset) {
    transmit(agenda, closing, Packet::Type::fin, {}, after);
  }
  free_if_done(closing.slot);
}

void Network::free_if_done(std::uint32_t slot) {
  Connection& connection = connections_[slot];
  const bool done = std::ranges::all_of(connection.sockets, [](const Socket& each) {
    return each.state != Socket::State::open && each.sent.empty();
  });
  if (!done || connection.generation == 0) return;
  connection.generation = 0;
  connections_.free(slot);
}

}  // namespace highwater::sim
