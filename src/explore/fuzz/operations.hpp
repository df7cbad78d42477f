// An operator's changes, for the fuzzer to mix with its faults.
#pragma once

#include "explore/fuzz/fault_kind.hpp"
#include "explore/fuzz/targets.hpp"

namespace highwater::explore {

// `kind` is_operation. `span` is a time on the scale of the cluster's timeouts. None if the cluster
// has no room for it.
[[nodiscard]] std::optional<scenario::Action> draw_operation(const Occasion& occasion,
                                                             FaultKind kind, Duration span);

}  // namespace highwater::explore
