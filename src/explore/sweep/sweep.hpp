// Plays one scenario under every combination of some settings.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "audit/accounts.hpp"
#include "explore/sweep/axis.hpp"
#include "run/result.hpp"
#include "scenario/load/read.hpp"

namespace highwater::explore {

struct Sweep {
  scenario::Source source;
  scenario::Overrides overrides;
  std::vector<Axis> axes;
  std::int64_t seeds = 1;  // for each cell, counting up from the scenario's

  // A cell is one combination of values. They are numbered with the last axis changing fastest.
  // The count is capped just above `most_sweep_runs`.
  [[nodiscard]] std::int64_t cell_count() const;
  // By axis.
  [[nodiscard]] std::vector<std::size_t> indices_of(std::int64_t cell) const;
  [[nodiscard]] scenario::Overrides overrides_of(std::int64_t cell,
                                                 std::optional<std::uint64_t> seed = {}) const;
  [[nodiscard]] scenario::Reading read(std::int64_t cell) const;
};

// One run. Times are those of the partition or producer that fared worst.
struct SweepRow {
  std::int64_t cell = 0;
  std::uint64_t seed = 0;
  std::uint64_t digest = 0;
  bool ok = false;
  bool settled = true;
  Verdict verdict = Verdict::no_loss;
  audit::RecordCounts records;
  Duration offline{};
  Duration under_min_isr{};
  Duration unwritable{};
  Duration unreadable{};
  std::int64_t isr_shrinks = 0;  // of all partitions
  bool roll_stuck = false;
  Duration longest_stall{};
  std::optional<Duration> p99;
  std::optional<cluster::CrossingTotals> crossing;  // where clusters have names

  [[nodiscard]] bool has_loss() const { return records.lost > 0 || records.committed_lost > 0; }
  bool operator==(const SweepRow&) const = default;
};

[[nodiscard]] SweepRow row_of(std::int64_t cell, const cluster::Result& result);

// An assertion failed in the run that these overrides give.
struct SweepBug : std::logic_error {
  SweepBug(const std::logic_error& cause, scenario::Overrides failing)
      : std::logic_error(cause), overrides(std::move(failing)) {}

  scenario::Overrides overrides;
};

// Every cell must read without errors. The rows are in order of cell and then of seed, whatever the
// number of jobs. `progress` gets the number of finished runs, on the calling thread, and may throw
// to abandon the sweep.
[[nodiscard]] std::vector<SweepRow> run_sweep(
    const Sweep& sweep, int jobs, const std::function<void(std::int64_t)>& progress = {});

}  // namespace highwater::explore
