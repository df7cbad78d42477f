#include "run/result.hpp"

#include <algorithm>

namespace highwater::cluster {

CrossingTotals Result::crossing_totals() const {
  CrossingTotals totals;
  for (const audit::MirrorAccount& mirror : status.mirrors) {
    totals.mirrored += mirror.mirrored;
    totals.missing += mirror.missing;
    totals.duplicated += mirror.duplicated;
    totals.orphaned += mirror.orphaned;
    totals.max_lag = std::max(totals.max_lag, mirror.max_lag);
  }
  for (const audit::FailOverAccount& move : fail_overs) {
    totals.reread += move.reread;
    totals.left_behind = std::max(totals.left_behind, move.left_behind);
    totals.recovery = std::max(totals.recovery, move.recovery);
  }
  if (std::ranges::any_of(fail_overs, [](const auto& move) { return !move.recovery; }))
    totals.recovery.reset();
  return totals;
}

audit::ProcessorCounts Result::processor_totals() const {
  audit::ProcessorCounts totals;
  for (const ProcessorStatus& each : status.processors) {
    totals.processed += each.counts.processed;
    totals.duplicated += each.counts.duplicated;
    totals.missing += each.counts.missing;
  }
  return totals;
}

}  // namespace highwater::cluster
