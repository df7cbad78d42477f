// Finds what would help against the loss of one cluster, by playing that with each change.
#pragma once

#include "explore/check/outage.hpp"

namespace highwater::check {

// No change can be left out without more harm. What none of them mends is a cause without one.
[[nodiscard]] std::vector<Cause> advise_on_outage(const scenario::Scenario& scenario, SiteId lost,
                                                  const Gate& gate, OutageExaminer& examiner);

}  // namespace highwater::check
