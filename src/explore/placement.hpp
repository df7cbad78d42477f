// Changes to where replicas and voters are.
#pragma once

#include <map>
#include <optional>

#include "scenario/scenario.hpp"

namespace highwater::explore {

// A new replica goes to the broker with the fewest, in a rack that has none if there is one.
class Placer {
 public:
  Placer(scenario::Scenario& scenario, SiteId site);

  // It takes a new broker where there is none to spare.
  void grow(BrokerList& replicas, std::size_t count);
  // Returns whether each now has a rack to itself.
  bool spread(BrokerList& replicas);

 private:
  [[nodiscard]] const std::optional<std::string>& rack_of(BrokerId broker) const;
  std::optional<BrokerId> take_spare(const BrokerList& replicas, bool needs_own_rack);

  scenario::Cluster* cluster_;
  std::map<BrokerId, std::int64_t> loads_;
};

// The first keeps its id and its rack, and so its faults. Where brokers vote, it adds brokers.
void add_voters(scenario::Cluster& cluster);
// Dedicated ones leave the fullest rack for the emptiest.
void spread_voters(scenario::Cluster& cluster);

}  // namespace highwater::explore
