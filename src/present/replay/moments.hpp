#pragma once

#include <map>
#include <span>
#include <vector>

#include "kafka/protocol/ids.hpp"

namespace highwater::replay {

// The moments that a page tells of, and at which its picture must agree however it is thinned.
// Each list is in order.
struct ToldMoments {
  std::map<PartitionId, std::vector<Instant>> by_partition;
  std::vector<Instant> of_stories;
  std::vector<Instant> of_events;

  [[nodiscard]] std::span<const Instant> of(PartitionId id) const {
    const auto found = by_partition.find(id);
    return found == by_partition.end() ? std::span<const Instant>{} : found->second;
  }
};

}  // namespace highwater::replay
