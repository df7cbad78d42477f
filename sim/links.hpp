// The wires between machines and the faults on them. Switches, routing and congestion control
// are not modelled: each ordered pair of machines has a link to itself, which may run over a
// LongLink.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "sim/input.hpp"
#include "sim/long_link.hpp"
#include "sim/random.hpp"

namespace highwater::sim {

struct NetworkSpec {
  Duration latency{250};
  Duration jitter{50};  // each packet takes up to this much longer
  Bandwidth bandwidth{1'000'000'000};
  Duration cross_rack_latency{1000};  // instead of `latency`, between two different racks
  bool operator==(const NetworkSpec&) const = default;
};

class NodeSet {
 public:
  NodeSet() = default;
  NodeSet(std::initializer_list<NodeId> nodes) {
    for (const NodeId node : nodes) insert(node);
  }

  void insert(NodeId node);
  void erase(NodeId node);
  [[nodiscard]] bool contains(NodeId node) const {
    return raw(node) < members_.size() && members_[raw(node)];
  }
  [[nodiscard]] bool empty() const;
  bool operator==(const NodeSet&) const = default;

 private:
  std::vector<bool> members_;
};

struct LinkFault {
  enum class Type : std::uint8_t {
    cut,       // drops packets between `from` and `to`
    delay,     // holds packets from `from` to `to`
    throttle,  // thins the link between them, or loses some packets, both ways
  };

  Type type = Type::cut;
  NodeSet from;
  NodeSet to;
  bool opened_by_from = false;  // only connections that `from` opened
  Duration by{};
  std::uint64_t kinds = ~std::uint64_t{0};  // bit N: a delay holds MessageKind N
  bool holds_control = true;                // a delay also holds handshakes and closes
  std::optional<Bandwidth> bandwidth;
  Chance loss;
  bool operator==(const LinkFault&) const = default;
};

enum class FaultId : std::uint32_t {};

// One direction of one connection.
struct Route {
  NodeId from{};
  NodeId to{};
  bool from_opener = false;
  std::uint32_t link = 0;
  Instant paced_until;  // see LongLink::pace
};

class Links {
 public:
  Links(const NetworkSpec& spec, Random random) : sites_{spec}, random_(random) {}

  // The first site is there from the start. These come before any connection.
  void add_site(const NetworkSpec& spec) { sites_.push_back(spec); }
  void join(const Location& one, const Location& other, const LongLinkSpec& spec);

  // `key` seeds the machine's links. Machines are added in the order of their ids.
  void add_machine(std::uint64_t key, const Location& location);
  [[nodiscard]] const Location& location_of(NodeId node) const {
    return machines_[raw(node)].location;
  }
  // Its connections from then on begin there.
  void move(NodeId node, const Location& location);
  Route route(NodeId from, NodeId to, bool from_opener);

  // Takes the link for these bytes, no earlier than `ready`. Returns when the last one has left.
  Instant transmit(Route& route, Instant ready, Bytes bytes);
  Duration draw_latency(const Route& route);
  // Linux's timer wheel rounds a timeout up by as much as an eighth.
  Duration draw_timer(const Route& route, Duration timeout) {
    return links_[route.link].random.between(timeout, timeout + timeout / 8);
  }
  [[nodiscard]] Duration base_latency(const Route& route) const {
    return links_[route.link].latency;
  }
  // Forgets every reservation beyond `now`, so that waiting packets can be sent afresh.
  void clear_reservations(Instant now);

  [[nodiscard]] bool has_faults() const { return !faults_.empty(); }
  // Whether a packet that travels now is dropped.
  bool draw_drop(const Route& route);
  // No kind means a handshake or a close.
  [[nodiscard]] Duration delay(const Route& route, std::optional<MessageKind> kind) const;
  // Whether such a message is dropped every time, or held for `patience` or longer.
  [[nodiscard]] bool stops(const Route& route, MessageKind kind, Duration patience) const;

  FaultId add_fault(LinkFault fault);
  LinkFault::Type remove_fault(FaultId id);
  // For a change that bears on no connection that there is.
  void replace_fault(FaultId id, LinkFault fault);

 private:
  struct Machine {
    std::uint64_t key = 0;
    Location location;
  };
  struct Link {
    Random random;
    Duration latency{};
    Duration jitter{};
    Bandwidth bandwidth;
    std::optional<std::uint32_t> long_link;
    Instant busy_until;
  };

  // Faults that differ at most in their delays. A packet meets them as one.
  struct Merged {
    LinkFault fault;  // without its delay
    Duration by{};
    std::int64_t count = 0;
  };

  void merge(LinkFault fault, int count);
  [[nodiscard]] Link link_between(NodeId from, NodeId to) const;
  [[nodiscard]] Bandwidth bandwidth(const Route& route) const;

  std::vector<NetworkSpec> sites_;
  std::vector<LongLink> long_links_;  // those that name more racks first
  Random random_;
  std::vector<Machine> machines_;
  std::vector<Link> links_;
  std::map<std::pair<NodeId, NodeId>, std::uint32_t> link_of_;
  std::map<FaultId, LinkFault> faults_;
  std::vector<Merged> merged_;
  std::uint32_t next_fault_ = 0;
};

}  // namespace highwater::sim
