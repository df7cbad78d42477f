// Parts of a list of brokers, in its order.
#pragma once

#include <algorithm>
#include <iterator>

#include "kafka/protocol/ids.hpp"

namespace highwater::controller {

template <class Predicate>
[[nodiscard]] BrokerList members_where(const BrokerList& brokers, Predicate wanted) {
  BrokerList kept;
  std::ranges::copy_if(brokers, std::back_inserter(kept), wanted);
  return kept;
}

[[nodiscard]] inline BrokerList without(const BrokerList& brokers, const BrokerList& excluded) {
  return members_where(brokers, [&](BrokerId broker) { return !contains(excluded, broker); });
}

}  // namespace highwater::controller
