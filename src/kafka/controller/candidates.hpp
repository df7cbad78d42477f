// Who wins an election, in either mode. Neither ever sees a log, so neither can prefer a longer
// one.
#pragma once

#include <optional>

#include "kafka/protocol/metadata.hpp"

namespace highwater::controller {

struct Winner {
  BrokerId broker{};
  ElectedFrom source{};
};

// The first replica, in assignment order, that is among `candidates` and may lead.
template <class MayLead>
[[nodiscard]] std::optional<Winner> elect_first(const BrokerList& replicas,
                                                const BrokerList& candidates, ElectedFrom source,
                                                MayLead may_lead) {
  for (const BrokerId replica : replicas) {
    if (contains(candidates, replica) && may_lead(replica)) return Winner{replica, source};
  }
  return std::nullopt;
}

template <class MayLead>
[[nodiscard]] std::optional<Winner> elect_uncleanly(const BrokerList& replicas, MayLead may_lead) {
  return elect_first(replicas, replicas, ElectedFrom::unclean, may_lead);
}

}  // namespace highwater::controller
