#pragma once

#include <algorithm>

#include "kafka/client/metadata.hpp"

namespace highwater::client {

// When a record that has waited since `waiting` fails, if its topic stays missing.
[[nodiscard]] inline Instant end_of(TopicPatience patience, const TopicView& topic,
                                    Instant waiting) {
  const Instant since = topic.missing_since;
  if (since >= never) return never;
  const Duration round = patience.since_missed;
  if (round == Duration{}) return std::max(since, waiting + patience.per_record);
  return since + round * (std::max(waiting - since, Duration{}) / round + 1);
}

}  // namespace highwater::client
