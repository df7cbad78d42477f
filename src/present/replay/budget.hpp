#pragma once

#include <cstddef>

namespace highwater::replay {

// How much of a run is kept. These come to about half of what a report may weigh.
struct Budget {
  std::size_t partitions = 2000;
  std::size_t frames = 120'000;  // of what changes with every record
  std::size_t changes = 20'000;  // of each kind of thing that changes with faults
  std::size_t messages = 100'000;
  std::size_t journeys = 4000;
  std::size_t sentences = 5000;
  std::size_t patches = 60'000;

  [[nodiscard]] Budget halved() const {
    return {partitions / 2, frames / 2,    changes / 2, messages / 2,
            journeys / 2,   sentences / 2, patches / 2};
  }
};

}  // namespace highwater::replay
