// The totals of each mirror and each fail-over.
#pragma once

#include <optional>
#include <vector>

#include "kafka/protocol/ids.hpp"

namespace highwater::audit {

// Only the applications' records count, and each once however many copies it has.
struct MirrorAccount {
  NodeId id{};
  std::int64_t lag = 0;  // committed on the source, and beyond the last acknowledged copy
  Duration max_lag{};    // from a record's writing to that of its first copy

  // Known only once the final logs have been read.
  std::int64_t mirrored = 0;
  std::int64_t missing = 0;     // kept by the source, or expired there, and not in the target
  std::int64_t duplicated = 0;  // extra copies, beyond those that the source has
  std::int64_t orphaned = 0;    // in the target, though the source has lost them
};

struct FailOverAccount {
  std::uint32_t step = 0;
  Instant at;
  SiteId to{};
  std::vector<NodeId> clients;
  std::int64_t left_behind = 0;
  std::optional<Duration> recovery;  // none: some client has not got through
  std::int64_t reread = 0;
  std::int64_t skipped = 0;  // known only at the end
};

}  // namespace highwater::audit
