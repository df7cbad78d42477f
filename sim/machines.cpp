#include "sim/machines.hpp"

#include <algorithm>
#include <utility>

namespace highwater::sim {

Machines::Machines(std::uint64_t seed, const NetworkSpec& network)
    : random_(scramble(seed)), network_(network, random_.stream("links")) {}

NodeId Machines::add_machine(std::string_view name, const Location& location, const DiskSpec& disk,
                             const LatenessSpec& lateness) {
  const NodeId node{static_cast<std::uint32_t>(machines_.size())};
  const Duration writeback_phase =
      random_.stream("kernels").stream(name).below(Duration{std::chrono::minutes{1}});
  machines_.push_back({.random = random_.stream("nodes").stream(name),
                       .disk = Disk{node, disk, writeback_phase},
                       .lateness = Lateness{lateness, random_.stream("lateness").stream(name)}});
  network_.add_machine(fold(0, name), location);
  return node;
}

void Machines::start_process(NodeId node) {
  forget_process(node);
  machines_[raw(node)].lateness.start_cold();
  disk(node).volumes().begin_process();
  network_.power_on(node);
}

void Machines::end_process(NodeId node, Duration teardown) {
  forget_process(node);
  network_.end_process(agenda_, node, teardown);
}

void Machines::power_off(NodeId node) {
  forget_process(node);
  network_.power_off(now(), node);
  disk(node).lose_power();
}

void Machines::forget_process(NodeId node) {
  Machine& machine = machines_[raw(node)];
  ++machine.process;
  machine.paused = false;
  machine.held.clear();
}

void Machines::set_paused(NodeId node, bool paused) {
  Machine& machine = machines_[raw(node)];
  machine.paused = paused;
  std::vector<Event> behind_sockets;
  if (!paused) {
    for (Event event : std::exchange(machine.held, {})) {
      event.was_held = true;
      // A timer races with the threads that read the sockets.
      if (machine.lateness.whim() % 2 == 1) {
        agenda_.schedule(now(), event);
      } else {
        behind_sockets.push_back(event);
      }
    }
  }
  network_.set_paused(agenda_, node, paused);
  for (const Event& event : behind_sockets) agenda_.schedule(now(), event);
}

[[gnu::flatten]] void Machines::set_timer(NodeId node, Instant at, Tag tag) {
  if (at >= never) return;
  Machine& machine = machines_[raw(node)];
  agenda_.schedule(machine.lateness.of_timer(now(), std::max(at, now()), tag),
                   {.subject = raw(node), .stamp = machine.process, .tag = tag});
}

// Every event takes this way, on which calls would cost as much as the work.
[[gnu::flatten]] std::optional<SocketInput> Machines::play_event() {
  const Event event = agenda_.pop();
  std::optional<SocketInput> input = dispatch(event);
  record(event, input ? input->parcel.kind : MessageKind{}, input ? input->parcel.bytes : 0);
  return input;
}

std::optional<SocketInput> Machines::dispatch(const Event& event) {
  if (event.type == Event::Type::input) return hand_over(event);
  if (event.type == Event::Type::arrival || event.type == Event::Type::readable)
    return network_.handle(agenda_, event);
  machines_[event.subject].disk.handle(agenda_, event);
  return std::nullopt;
}

void Machines::record(const Event& event, MessageKind kind, Bytes bytes) {
  const std::uint64_t what =
      std::uint64_t{event.subject} << 32U | std::uint64_t{raw(event.type)} << 24U |
      std::uint64_t{event.tag.owner} << 16U | std::uint64_t{event.tag.kind} << 8U | raw(kind);
  const auto when = static_cast<std::uint64_t>(now().time_since_epoch().count());
  add_to_digest(what * 0x9e3779b97f4a7c15U ^ when ^ static_cast<std::uint64_t>(bytes) << 40U);
  ++event_count_;
}

std::optional<SocketInput> Machines::hand_over(const Event& event) {
  Machine& machine = machines_[event.subject];
  if (event.stamp != machine.process) return std::nullopt;
  if (machine.paused) {
    machine.held.push_back(event);
    return std::nullopt;
  }
  return SocketInput{.node = NodeId{event.subject},
                     .cause = event.cause,
                     .was_held = event.was_held,
                     .tag = event.tag};
}

}  // namespace highwater::sim
