// Packets on their way from one socket to the other.
//
// Only the first packet in transit has an event, which keeps a connection in order. Faults are
// applied when a packet is due to arrive, so one that begins or ends meanwhile still counts.
#include <algorithm>
#include <utility>

#include "sim/network.hpp"

namespace highwater::sim {
namespace {

using namespace std::chrono_literals;

// Linux's defaults: tcp_syn_linear_timeouts (since 6.5), tcp_syn_retries, tcp_retries2,
// tcp_orphan_retries, TCP_TIMEOUT_INIT, TCP_RTO_MIN and TCP_RTO_MAX.
constexpr int linear_syn_retries = 4;
constexpr int syn_retries = linear_syn_retries + 6;
constexpr int data_retries = 15;
constexpr int orphan_retries = 8;
constexpr Duration first_syn_timeout = 1s;
constexpr Duration min_retransmission_timeout = 200ms;
constexpr Duration max_retransmission_timeout = 120s;

}  // namespace

Cause Network::Packet::cause() const {
  switch (type) {
    case Type::syn: return Cause::accepted;
    case Type::syn_ack: return Cause::connected;
    case Type::data: return Cause::message;
    case Type::fin:
    case Type::rst: break;
  }
  return Cause::disconnected;
}

void Network::transmit(Agenda& agenda, Socket& sender, Packet::Type type, const Parcel& parcel,
                       Duration after, Duration late) {
  const Instant departs = links_.transmit(sender.route, agenda.now() + after, parcel.bytes) + late;
  const Instant arrives = departs + links_.draw_latency(sender.route);
  sender.sent.push_back({type, parcel, departs, arrives});
  sender.unread_bytes += parcel.bytes;
  if (sender.sent.size() == sender.arrived + 1) schedule_arrival(agenda, sender, arrives);
}

void Network::schedule_arrival(Agenda& agenda, Socket& sender, Instant at) {
  sender.arrival_stamp = next_stamp_;
  agenda.schedule(std::max(at, agenda.now()), {.type = Event::Type::arrival,
                                               .side = sender.side,
                                               .subject = sender.slot,
                                               .stamp = next_stamp_});
  if (++next_stamp_ == 0) next_stamp_ = 1;
}

std::optional<SocketInput> Network::arrive(Agenda& agenda, Socket& sender) {
  const bool may_be_held_up =
      links_.has_faults() || drops_misaddressed_ || !hosts_[raw(sender.route.to)].powered;
  if (may_be_held_up && is_held_up(agenda, sender)) return std::nullopt;
  Socket& reader = peer_of(sender);
  const Packet::Type type = sender.sent[sender.arrived++].type;
  sender.arrival_stamp = 0;
  if (sender.retransmissions > 0 && hosts_[raw(sender.route.from)].powered)
    sender.retransmissions = 0;
  if (sender.arrived < sender.sent.size()) {
    schedule_arrival(agenda, sender, sender.sent[sender.arrived].arrives);
  }

  if (type == Packet::Type::syn) accept(agenda, reader);
  if (reader.state != Socket::State::open) [[unlikely]] {
    discard_unread(reader);
    bounce(agenda, reader);
    free_if_done(reader.slot);
    return std::nullopt;
  }
  if (type == Packet::Type::rst) deliver_reset(agenda, reader);
  if (reader.readable_scheduled) return std::nullopt;
  return read(agenda, reader);
}

[[gnu::noinline]] bool Network::is_held_up(Agenda& agenda, Socket& sender) {
  bool dropped = !hosts_[raw(sender.route.to)].powered;
  if (drops_misaddressed_) [[unlikely]]
    dropped |= peer_of(sender).address != hosts_[raw(sender.route.to)].address;
  if (links_.has_faults()) {
    const Packet& packet = sender.sent[sender.arrived];
    const auto kind =
        packet.type == Packet::Type::data ? std::optional{packet.parcel.kind} : std::nullopt;
    const Instant due = packet.arrives + links_.delay(sender.route, kind);
    if (agenda.now() < due) {
      schedule_arrival(agenda, sender, due);
      return true;
    }
    dropped = dropped || links_.draw_drop(sender.route);
  }
  if (dropped) retransmit(agenda, sender);
  return dropped;
}

void Network::retransmit(Agenda& agenda, Socket& sender) {
  Packet& packet = sender.sent[sender.arrived];
  const bool handshake = packet.type == Packet::Type::syn || packet.type == Packet::Type::syn_ack;
  const int limit = sender.state == Socket::State::open ? data_retries : orphan_retries;
  // The last retransmission gets its full timeout too, but nothing is sent when that is over.
  if (std::cmp_greater(sender.retransmissions, handshake ? syn_retries : limit)) {
    deliver_reset(agenda, sender);
    free_if_done(sender.slot);
    return;
  }
  const Duration latency = links_.base_latency(sender.route);
  const Duration first = handshake ? first_syn_timeout : min_retransmission_timeout + 2 * latency;
  const int doublings =
      std::max(0, sender.retransmissions++ - (handshake ? linear_syn_retries : 0));
  const Duration timeout = std::min(first, max_retransmission_timeout) * (1 << doublings);
  packet.arrives =
      agenda.now() + links_.draw_timer(sender.route, std::min(timeout, max_retransmission_timeout));
  packet.departs = packet.arrives - latency;
  schedule_arrival(agenda, sender, packet.arrives);
}

// The link has widened: what still waits for it is sent afresh.
void Network::retime(Socket& sender, Instant now) {
  const std::size_t first = sender.arrived + (sender.retransmissions > 0 ? 1 : 0);
  sender.route.paced_until = now;
  for (std::size_t index = first; index < sender.sent.size(); ++index) {
    Packet& packet = sender.sent[index];
    if (packet.departs <= now) continue;
    const Duration latency = packet.arrives - packet.departs;
    packet.departs = links_.transmit(sender.route, now, packet.parcel.bytes);
    packet.arrives = packet.departs + latency;
  }
}

void Network::accept(Agenda& agenda, Socket& acceptor) {
  const auto& listeners = hosts_[raw(acceptor.route.from)].listeners;
  const auto listener =
      std::ranges::find(listeners, connections_[acceptor.slot].port, &std::pair<Port, Tag>::first);
  if (listener == listeners.end()) {
    acceptor.state = Socket::State::closed;
    return;
  }
  acceptor.state = Socket::State::open;
  acceptor.tag = listener->second;
  transmit(agenda, acceptor, Packet::Type::syn_ack);
}

// A kernel answers a packet for a socket that it does not have with a reset.
void Network::bounce(Agenda& agenda, Socket& closed) {
  const Socket& peer = peer_of(closed);
  const bool already = !closed.sent.empty() && closed.sent.back().type == Packet::Type::rst;
  if (already || peer.state != Socket::State::open || peer.was_reset) return;
  closed.retransmissions = 0;
  transmit(agenda, closed, Packet::Type::rst);
}

// What has already arrived can still be read; Cause::disconnected comes after it.
void Network::deliver_reset(Agenda& agenda, Socket& socket) {
  socket.was_reset = true;
  if (std::exchange(socket.wants_written, false)) {  // a blocked write fails, muted or not
    socket.muted = false;
    discard_unread(socket);
  }
  discard_in_transit(socket);
  check_readable(agenda, socket);
}

void Network::discard_in_transit(Socket& sender, std::size_t keep) {
  while (sender.sent.size() > sender.arrived + keep) {
    discard(sender.sent.back(), sender);
    sender.sent.pop_back();
  }
  if (keep == 0) sender.arrival_stamp = 0;
}

[[gnu::noinline]] void Network::discard_unread(Socket& reader) {
  Socket& sender = peer_of(reader);
  // A connection that its process has yet to accept goes without a word to it.
  if (sender.arrived > 0 && sender.sent.front().type == Packet::Type::syn)
    reader.state = Socket::State::closed;
  for (; sender.arrived > 0; --sender.arrived) discard(sender.sent.pop_front(), sender);
}

void Network::discard(const Packet& packet, Socket& sender) {
  sender.unread_bytes -= packet.parcel.bytes;
  if (packet.type == Packet::Type::data) discarded_.push_back(packet.parcel.slot);
}

}  // namespace highwater::sim
