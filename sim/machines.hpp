#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/disk.hpp"
#include "sim/lateness.hpp"
#include "sim/network.hpp"

namespace highwater::sim {

// The machines, their processes and the clock: all of the world but the contents of messages.
class Machines {
 public:
  Machines(std::uint64_t seed, const NetworkSpec& network);

  // The name seeds the machine's random streams, so other machines can come and go without
  // changing them. The machine starts with power, and with no process.
  NodeId add_machine(std::string_view name, const Location& location = {},
                     const DiskSpec& disk = {}, const LatenessSpec& lateness = {});

  [[nodiscard]] SiteId site_of(NodeId node) const {
    return network_.links().location_of(node).site;
  }

  [[nodiscard]] Instant now() const { return agenda_.now(); }
  [[nodiscard]] Instant next_time() const { return agenda_.next_time(); }
  void advance_to(Instant at) { agenda_.advance_to(at); }

  // Powers the machine on if need be. Nothing meant for an earlier process reaches this one.
  void start_process(NodeId node);
  // The kernel closes its connections, and keeps its page cache.
  // Its peers are told after `teardown`: the kernel frees a process's memory before its sockets.
  void end_process(NodeId node, Duration teardown = {});
  // A paused process gets its inputs when it resumes. Its kernel carries on.
  void set_paused(NodeId node, bool paused);
  void power_off(NodeId node);
  [[nodiscard]] bool is_paused(NodeId node) const { return machines_[raw(node)].paused; }

  // A time in the past means now. It fires then or later: see Lateness.
  void set_timer(NodeId node, Instant at, Tag tag);
  [[nodiscard]] Waiter waiter(NodeId node, Tag tag) const {
    return {.process = machines_[raw(node)].process, .tag = tag};
  }

  Random& random(NodeId node) { return machines_[raw(node)].random; }
  Lateness& lateness(NodeId node) { return machines_[raw(node)].lateness; }
  Disk& disk(NodeId node) { return machines_[raw(node)].disk; }
  [[nodiscard]] const Disk& disk(NodeId node) const { return machines_[raw(node)].disk; }
  Network& network() { return network_; }
  [[nodiscard]] const Network& network() const { return network_; }
  Agenda& agenda() { return agenda_; }

  [[nodiscard]] std::uint64_t event_count() const { return event_count_; }
  // A hash of every event so far.
  [[nodiscard]] std::uint64_t digest() const { return digest_; }
  void add_to_digest(std::uint64_t value) { digest_ = fold(digest_, value); }

 protected:
  // Plays the next event, which may give a process an input.
  std::optional<SocketInput> play_event();
  bool send_parcel(NodeId sender, ConnectionId connection, const Parcel& parcel, Duration after) {
    const Instant due = now() + after;
    const Duration late = machines_[raw(sender)].lateness.of_message(due, parcel.kind) - due;
    return network_.send(agenda_, connection, parcel, after, late);
  }

 private:
  struct Machine {
    Random random;
    Disk disk;
    Lateness lateness;
    std::uint32_t process = 0;  // counts starts and ends, to tell one process from the next
    bool paused = false;
    std::vector<Event> held;  // inputs that came due during the pause
  };

  std::optional<SocketInput> dispatch(const Event& event);
  std::optional<SocketInput> hand_over(const Event& event);
  void forget_process(NodeId node);
  void record(const Event& event, MessageKind kind, Bytes bytes);

  Random random_;
  Agenda agenda_;
  Network network_;
  std::vector<Machine> machines_;
  std::uint64_t event_count_ = 0;
  std::uint64_t digest_ = 0;
};

}  // namespace highwater::sim
