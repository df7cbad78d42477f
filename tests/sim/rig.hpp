#pragma once

#include <vector>

#include "sim/world.hpp"

namespace highwater::sim::test {

using namespace std::chrono_literals;

struct Heard {
  Duration at;
  NodeId node;
  Cause cause;
  Tag tag;
  ConnectionId connection;
  int payload;
};

// Two machines that send each other numbers. Their processes only take notes.
struct Rig {
  explicit Rig(NetworkSpec network = {.latency = 1ms, .jitter = 0ms}, DiskSpec disk = {},
               std::uint64_t seed = 1)
      : world(seed, network),
        client(world.add_machine("client", {}, disk)),
        server(world.add_machine("server", {}, disk)) {
    world.network().listen(server, port, {});
  }

  void run_for(Duration time) {
    const Instant end = world.now() + time;
    while (world.next_time() <= end) {
      if (const auto input = world.step()) {
        heard.push_back({world.now().time_since_epoch(), input->node, input->cause, input->tag,
                         input->connection, input->message ? *input->message : 0});
      }
    }
    world.advance_to(end);
  }

  ConnectionId dial() { return world.network().connect(world.agenda(), client, server, port, {}); }

  // Leaves the clock at 10 ms.
  void connect() {
    near = dial();
    run_for(10ms);
    far = heard.at(0).connection;
    heard.clear();
  }

  bool send(ConnectionId connection, int payload, Bytes bytes = 0, MessageKind kind = {}) {
    return world.send(NodeId{}, connection, payload, kind, bytes);
  }

  FaultId add(LinkFault fault) {
    fault.from = {client};
    fault.to = {server};
    return world.network().add_fault(fault);
  }
  void remove(FaultId fault) { world.network().remove_fault(world.agenda(), fault); }

  [[nodiscard]] std::vector<int> payloads() const {
    std::vector<int> all;
    for (const Heard& each : heard) {
      if (each.cause == Cause::message) all.push_back(each.payload);
    }
    return all;
  }

  static constexpr Port port{7};
  World<int> world;
  NodeId client;
  NodeId server;
  ConnectionId near{};
  ConnectionId far{};
  std::vector<Heard> heard;
};

}  // namespace highwater::sim::test
