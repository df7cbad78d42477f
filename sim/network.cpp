// Sockets as processes and machines see them. Packets on their way are in transport.cpp.
#include "sim/network.hpp"

#include <algorithm>
#include <limits>

namespace highwater::sim {

void Network::add_machine(std::uint64_t key, std::optional<std::uint32_t> rack) {
  links_.add_machine(key, rack);
  hosts_.emplace_back();
}

ConnectionId Network::id_of(End end) const {
  return ConnectionId{std::uint64_t{connections_[end.slot].generation} << 32U | end.slot << 1U |
                      end.side};
}

std::optional<Network::End> Network::open_end(ConnectionId id) const {
  const End end{static_cast<std::uint32_t>(raw(id)) >> 1U, static_cast<std::uint8_t>(raw(id) & 1U)};
  if (end.slot >= connections_.extent()) return std::nullopt;
  const Connection& connection = connections_[end.slot];
  const bool is_open = connection.generation == raw(id) >> 32U &&
                       connection.sockets[end.side].state == Socket::State::open;
  return is_open ? std::optional{end} : std::nullopt;
}

std::vector<Network::End> Network::ends_on(std::optional<NodeId> node) const {
  std::vector<End> ends;
  for (std::uint32_t slot = 0; slot < connections_.extent(); ++slot) {
    if (connections_[slot].generation == 0) continue;
    for (const End end : {End{slot, 0}, End{slot, 1}}) {
      if (!node || connections_[slot].sockets[end.side].route.from == node) ends.push_back(end);
    }
  }
  return ends;
}

void Network::listen(NodeId node, Port port, Tag tag) {
  stop_listening(node, port);
  hosts_[raw(node)].listeners.emplace_back(port, tag);
}

void Network::stop_listening(NodeId node, Port port) {
  std::erase_if(hosts_[raw(node)].listeners,
                [port](const auto& listener) { return listener.first == port; });
}

ConnectionId Network::connect(Agenda& agenda, NodeId from, NodeId to, Port port, Tag tag) {
  Connection connection{.port = port, .generation = next_generation_++};
  connection.sockets[0].route = links_.route(from, to, true);
  connection.sockets[0].tag = tag;
  connection.sockets[0].state = Socket::State::open;
  connection.sockets[1].route = links_.route(to, from, false);
  const End opener{connections_.add(std::move(connection)), 0};
  transmit(agenda, opener, Packet::Type::syn);
  return id_of(opener);
}

bool Network::send(Agenda& agenda, ConnectionId id, const Parcel& parcel, Duration after) {
  const std::optional<End> end = open_end(id);
  if (end && !socket(*end).was_reset) {
    transmit(agenda, *end, Packet::Type::data, parcel, after);
    return true;
  }
  discarded_.push_back(parcel.slot);
  if (end) {
    discard_unread(*end);
    unmute(agenda, id);
  }
  return false;
}

bool Network::await_written(ConnectionId id) {
  const std::optional<End> end = open_end(id);
  if (!end || socket(*end).was_reset) return false;
  Socket& sender = socket(*end);
  sender.wants_written = sender.unread_bytes > socket_buffers;
  return !sender.wants_written;
}

void Network::close(Agenda& agenda, ConnectionId id) {
  if (const std::optional<End> end = open_end(id)) shut(agenda, *end);
}

void Network::retag(ConnectionId id, Tag tag) {
  if (const std::optional<End> end = open_end(id)) socket(*end).tag = tag;
}

void Network::mute(ConnectionId id) {
  if (const std::optional<End> end = open_end(id)) socket(*end).muted = true;
}

void Network::unmute(Agenda& agenda, ConnectionId id) {
  if (const std::optional<End> end = open_end(id)) {
    socket(*end).muted = false;
    schedule_readable(agenda, *end);
  }
}

std::optional<NodeId> Network::peer(ConnectionId id) const {
  const std::optional<End> end = open_end(id);
  if (!end) return std::nullopt;
  return connections_[end->slot].sockets[end->side].route.to;
}

void Network::end_process(Agenda& agenda, NodeId node, Duration teardown) {
  hosts_[raw(node)].listeners.clear();
  hosts_[raw(node)].paused = false;
  for (const End end : ends_on(node)) {
    if (socket(end).state == Socket::State::open) shut(agenda, end, teardown);
  }
}

void Network::set_paused(Agenda& agenda, NodeId node, bool paused) {
  hosts_[raw(node)].paused = paused;
  for (const End end : ends_on(node)) schedule_readable(agenda, end);
}

// What is already on the wire still arrives, but nobody is left to send it again.
void Network::power_off(Instant now, NodeId node) {
  hosts_[raw(node)] = Host{.powered = false};
  for (const End end : ends_on(node)) {
    Socket& lost = socket(end);
    if (lost.state == Socket::State::unborn) continue;
    lost.state = Socket::State::closed;
    lost.retransmissions = std::numeric_limits<std::uint8_t>::max();
    std::size_t departed = lost.arrived;
    while (departed < lost.sent.size() && lost.sent[departed].departs <= now) ++departed;
    discard_in_transit(end, departed - lost.arrived);
    discard_unread(end);
    free_if_done(end.slot);
  }
}

void Network::remove_fault(Agenda& agenda, FaultId id) {
  const LinkFault::Type type = links_.remove_fault(id);
  if (type == LinkFault::Type::cut) return;  // only the next retransmission finds out
  if (type == LinkFault::Type::throttle) links_.clear_reservations(agenda.now());
  for (const End end : ends_on(std::nullopt)) {
    if (type == LinkFault::Type::throttle) retime(end, agenda.now());
    const Socket& sender = socket(end);
    if (sender.arrived < sender.sent.size()) {
      schedule_arrival(agenda, end, sender.sent[sender.arrived].arrives);
    }
  }
}

int Network::reset(Agenda& agenda, const NodeSet& one, const NodeSet& other) {
  int count = 0;
  for (const End end : ends_on(std::nullopt)) {
    const Socket& near = socket(end);
    const Route& route = near.route;
    const bool selected = (one.contains(route.from) && other.contains(route.to)) ||
                          (one.contains(route.to) && other.contains(route.from));
    if (!selected || route.from == route.to || end.side != 0) continue;
    count += static_cast<int>(near.state == Socket::State::open);
    for (const End each : {end, end.other()}) {
      discard_unread(each);
      deliver_reset(agenda, each);
    }
    free_if_done(end.slot);
  }
  return count;
}

std::optional<SocketInput> Network::handle(Agenda& agenda, const Event& event) {
  const End end{event.subject, event.side};
  if (event.type == Event::Type::arrival) {
    return socket(end).arrival_stamp == event.stamp ? arrive(agenda, end) : std::nullopt;
  }
  if (connections_[end.slot].generation != event.stamp) return std::nullopt;
  socket(end).readable_scheduled = false;
  return has_input(end) ? std::optional{read(agenda, end)} : std::nullopt;
}

void Network::schedule_readable(Agenda& agenda, End end) {
  if (socket(end).readable_scheduled || !has_input(end)) return;
  socket(end).readable_scheduled = true;
  agenda.schedule(agenda.now(), {.type = Event::Type::readable,
                                 .side = end.side,
                                 .subject = end.slot,
                                 .stamp = connections_[end.slot].generation});
}

SocketInput Network::read(Agenda& agenda, End end) {
  Socket& reader = socket(end);
  Socket& sender = socket(end.other());
  SocketInput input{reader.route.from, Cause::disconnected, reader.tag, id_of(end)};
  if (reader.has_written()) {
    reader.wants_written = false;
    input.cause = Cause::written;
  } else if (sender.arrived > 0) {
    const Packet packet = sender.sent.pop_front();
    --sender.arrived;
    sender.unread_bytes -= packet.parcel.bytes;
    input.cause = packet.cause();
    input.parcel = packet.parcel;
    if (sender.wants_written) schedule_readable(agenda, end.other());
  }
  if (input.cause == Cause::disconnected) {
    shut(agenda, end);
  } else {
    schedule_readable(agenda, end);
  }
  return input;
}

void Network::shut(Agenda& agenda, End end, Duration after) {
  Socket& closing = socket(end);
  closing.state = Socket::State::closed;
  discard_unread(end);
  if (socket(end.other()).state != Socket::State::open) {
    discard_in_transit(end);
  } else if (!closing.was_reset) {
    transmit(agenda, end, Packet::Type::fin, {}, after);
  }
  free_if_done(end.slot);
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
