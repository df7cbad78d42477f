// Several faults in a row, aimed at a partition's weakest replica. One fault is seldom enough to
// break a protocol that was built to survive it, and several at random seldom meet.
#pragma once

#include <vector>

#include "explore/fuzz/targets.hpp"

namespace highwater::explore {

// A step whose `at` counts from the chain's beginning.
using Link = scenario::Step;

// The replica that the cue is about, or else the one with the shortest log. None if there is none.
[[nodiscard]] std::optional<NodeId> draw_weakest(const Occasion& occasion);

// Some of these: the controller is kept from hearing, the victim restarts, it is kept from catching
// up, and its leader goes. Or it restarts while the other replicas are away. `session` is how long
// the cluster takes to miss a broker.
[[nodiscard]] std::vector<Link> draw_chain(const Occasion& occasion, NodeId victim,
                                           Duration session);

}  // namespace highwater::explore
