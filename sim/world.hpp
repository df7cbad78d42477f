#pragma once

#include <deque>
#include <optional>
#include <utility>

#include "sim/machines.hpp"

namespace highwater::sim {

// Machines that send each other values of `Payload`. A copy is a fork: it goes on exactly as the
// original would.
//
//   while (world.next_time() < end) {
//     if (auto input = world.step()) processes[raw(input->node)].handle(*input);
//   }
template <class Payload>
class World : public Machines {
 public:
  using Machines::Machines;

  // See Network::send.
  template <class Value>
  bool send(NodeId sender, ConnectionId connection, Value&& payload, MessageKind kind, Bytes bytes,
            Duration after = {}) {
    const Parcel parcel{payloads_.add(std::forward<Value>(payload)), kind, bytes};
    return send_parcel(sender, connection, parcel, after);
  }

  // Plays the next event. Not every event concerns a process.
  std::optional<Input<Payload>> step() {
    free_discarded();
    const std::optional<SocketInput> played = play_event();
    if (!played) return std::nullopt;
    Payload* message = nullptr;
    if (played->cause == Cause::message) {
      message = &payloads_[played->parcel.slot];
      delivered_ = played->parcel.slot;
    }
    return Input<Payload>{played->node, played->cause,      played->was_held,
                          played->tag,  played->connection, message};
  }

  [[nodiscard]] std::size_t undelivered_count() {
    free_discarded();
    return payloads_.size();
  }

 private:
  void free_discarded() {
    if (delivered_) payloads_.free(*std::exchange(delivered_, std::nullopt));
    if (network().discarded().empty()) return;
    for (const std::uint32_t slot : network().discarded()) payloads_.free(slot);
    network().discarded().clear();
  }

  Slab<Payload, std::deque<Payload>> payloads_;  // which stay in place while a receiver sends
  std::optional<std::uint32_t> delivered_;       // to be freed once the receiver has had it
};

}  // namespace highwater::sim
