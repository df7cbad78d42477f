#pragma once

#include <string>

#include "run/result.hpp"

namespace highwater::course {

// A sentence in the course's words: what was wanted and when, and what happened instead.
[[nodiscard]] std::string tell_missed_goal(const cluster::Result& result,
                                           const cluster::ExpectationResult& goal);

}  // namespace highwater::course
