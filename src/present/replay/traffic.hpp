#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "kafka/runtime/observation.hpp"
#include "present/replay/tracks.hpp"
#include "sim/fifo.hpp"

namespace highwater::replay {

// The messages between nodes. When they exceed the budget, each slice of time keeps only the first
// of each kind between two nodes, and the slices grow until they fit.
class Traffic {
 public:
  struct Flight {
    NodeId from{};
    NodeId to{};
    Api api{};
    bool is_request = false;
    Instant sent;
    std::optional<Instant> read;  // none: it never was
  };

  explicit Traffic(std::size_t budget) : budget_(budget) {}

  void hear(const Observation& observation);

  // In order of sending.
  [[nodiscard]] std::vector<Flight> flights() const;
  [[nodiscard]] Duration grain() const { return grain_; }

 private:
  using Number = std::uint64_t;  // counts the messages sent
  using Route = std::tuple<NodeId, NodeId, Api, bool>;

  void offer(Number number, const Flight& flight);
  void coarsen();

  std::size_t budget_;
  Duration grain_ = finest_grain;
  Number sent_ = 0;
  std::map<Number, Flight> kept_;
  std::map<Route, Instant> last_kept_;
  std::map<ConnectionId, sim::Fifo<Number>> under_way_;  // by the sender's end
};

}  // namespace highwater::replay
