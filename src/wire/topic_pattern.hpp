// Subscriptions by a regular expression under KIP-848, which has RE2's syntax.
#pragma once

#include "kafka/protocol/metadata.hpp"

namespace highwater::wire {

[[nodiscard]] std::optional<std::string> why_invalid_pattern(const std::string& pattern);
// Those whose whole name matches, the internal ones too.
[[nodiscard]] std::vector<std::string> topics_matching(const std::string& pattern,
                                                       const MetadataImage& image);

}  // namespace highwater::wire
