#include "sim/machines.hpp"

#include <algorithm>

namespace highwater::sim {

Machines::Machines(std::uint64_t seed, const NetworkSpec& network)
    : random_(scramble(seed)), network_(network, random_.stream("links")) {}

NodeId Machines::add_machine(std::string_view name, std::optional<std::uint32_t> rack,
                             const DiskSpec& disk) {
  const NodeId node{static_cast<std::uint32_t>(machines_.size())};
  const Duration writeback_phase =
      random_.stream("kernels").stream(name).below(Duration{std::chrono::minutes{1}});
  machines_.push_back(
      {.random = random_.stream("nodes").stream(name), .disk = Disk{node, disk, writeback_phase}});
  network_.add_machine(fold(0, name), rack);
  return node;
}

void Machines::start_process(NodeId node) {
  forget_process(node);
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
  network_.set_paused(agenda_, node, paused);
  if (paused) return;
  for (const Event& event : machine.held) agenda_.schedule(now(), event);
  machine.held.clear();
}

void Machines::set_timer(NodeId node, Instant at, Tag tag) {
  if (at >= never) return;
  agenda_.schedule(std::max(at, now()),
                   {.subject = raw(node), .stamp = machines_[raw(node)].process, .tag = tag});
}

std::optional<SocketInput> Machines::play_event() {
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
  return SocketInput{.node = NodeId{event.subject}, .cause = event.cause, .tag = event.tag};
}

}  // namespace highwater::sim
