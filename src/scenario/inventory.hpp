// Everything that a run of a scenario has at first, or may come to have.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace highwater::scenario {

struct Inventory {
  // A topic that comes up. It may come up again, with more partitions.
  struct Mention {
    std::string topic;
    std::int32_t partitions = 0;  // how many this can give it; none if it only names it
  };

  // It takes a scenario that has not been checked, but whose sizes are within the limits.
  explicit Inventory(const Scenario& scenario);

  // Those of `topics`, and then __consumer_offsets if a group needs it and it can be created.
  std::vector<Topic> first_topics;
  // Those first, then the clients', then the timeline's. A new last step only adds to the end.
  std::vector<Mention> mentions;
  std::vector<Server> added_brokers;  // in the timeline's order
  std::vector<std::string> groups;    // likewise in the file's

  // The most partitions that each topic can come to have.
  [[nodiscard]] std::map<std::string, std::int32_t> sizes() const;
};

// Whether the step can add to a inventory.
[[nodiscard]] bool brings_names(const Step& step);

}  // namespace highwater::scenario
