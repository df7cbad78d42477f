// A wide-area link, which all the machines at its two ends share.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "sim/units.hpp"

namespace highwater::sim {

// A place that has a network of its own, such as a region.
enum class SiteId : std::uint8_t {};

struct Location {
  SiteId site{};
  std::optional<std::uint32_t> rack;

  // Without a rack it is the whole site.
  [[nodiscard]] bool includes(const Location& other) const {
    return site == other.site && (!rack || rack == other.rack);
  }
  bool operator==(const Location&) const = default;
};

struct LongLinkSpec {
  Duration latency{1000};
  Duration jitter{50};
  Bandwidth bandwidth{1'000'000'000};  // in each direction
  Bytes window = Bytes{64} * 1024;     // what one connection can send in a round trip

  // The most that its window lets one connection carry.
  [[nodiscard]] Bandwidth connection_bandwidth() const {
    return {
        std::max<Bytes>(window * 1'000'000 / std::max<std::int64_t>(2 * latency.count(), 1), 1)};
  }
  bool operator==(const LongLinkSpec&) const = default;
};

// One direction of it.
class LongLink {
 public:
  LongLink(Location from, Location to, const LongLinkSpec& spec)
      : from_(from), to_(to), spec_(spec) {}

  [[nodiscard]] const LongLinkSpec& spec() const { return spec_; }
  [[nodiscard]] bool joins(const Location& from, const Location& to) const {
    return from_.includes(from) && to_.includes(to);
  }
  // Of two that join the same machines, the one that names more racks counts.
  [[nodiscard]] int racks_named() const { return (from_.rack ? 1 : 0) + (to_.rack ? 1 : 0); }

  // Takes the link for one flow's bytes. Returns when the last one has left.
  Instant transmit(std::uint32_t flow, Instant ready, Bytes bytes);
  // Holds a connection to its window. `paced_until` is the connection's own.
  Instant pace(Instant& paced_until, Instant ready, Bytes bytes) const;
  void clear_reservations(Instant now);

 private:
  Location from_;
  Location to_;
  LongLinkSpec spec_;
  Instant busy_until_;
  std::vector<std::pair<std::uint32_t, Instant>> flows_;  // each with the end of its last message
};

}  // namespace highwater::sim
