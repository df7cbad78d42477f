#pragma once

#include <string>

#include "cluster/layout.hpp"
#include "protocol/observation.hpp"

namespace highwater::report {

// One line of JSON: `at_ms`, `node`, `event`, and the event's own fields.
[[nodiscard]] std::string trace_line(const Observation& observation, const cluster::Layout& layout);

}  // namespace highwater::report
