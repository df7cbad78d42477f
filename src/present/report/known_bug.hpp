#pragma once

#include <optional>
#include <string>

#include "run/result.hpp"

namespace highwater::report {

// "KAFKA-7128, fixed in 2.0.1", or "late-heartbeat, still in 4.4"
[[nodiscard]] std::string bug_title(Fix fix);
// What a violation is, and how that is known.
[[nodiscard]] std::string tell_known_bug(const std::optional<cluster::KnownBug>& bug);
// A paragraph for each cause of the result's violations. Empty until they have been named.
[[nodiscard]] std::string known_bugs_text(const cluster::Result& result);

}  // namespace highwater::report
