#pragma once

#include <string>

#include "cluster/result.hpp"

namespace highwater::report {

// One entry of a list of events: its time, then its sentence.
[[nodiscard]] std::string timed_line(Instant at, std::string_view sentence);

// What happened and when. Unless `everything`, like changes to many partitions become one line,
// and the least important lines give way until it fits a screen.
[[nodiscard]] std::string history_text(const cluster::Result& result, bool everything);

}  // namespace highwater::report
