// What would have prevented a finding. Nothing is named that a rerun has not shown to work.
#pragma once

#include <vector>

#include "explore/fuzz/discovery.hpp"

namespace highwater::explore {

// Changes that are enough together, and none of which can be left out. It is empty if there are
// none such. With them the scenario loses, skips and repeats nothing, in any of several timings. If
// it is a user's, no drill brings the symptom back either: a replica that is merely out of this
// scenario's way is no remedy.
[[nodiscard]] std::vector<Remedy> find_remedies(const scenario::Scenario& given,
                                                const Symptom& symptom, const Goal& goal,
                                                const ShouldStop& should_stop);

}  // namespace highwater::explore
