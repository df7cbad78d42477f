#pragma once

#include <string>

#include "kafka/runtime/observation.hpp"
#include "run/layout.hpp"

namespace highwater::report {

// One line of JSON: `at_ms`, `node`, `event`, and the event's own fields.
[[nodiscard]] std::string trace_line(const Observation& observation, const cluster::Layout& layout);

}  // namespace highwater::report
