#include "explore/sweep/sweep.hpp"

#include <algorithm>

#include "explore/parallel.hpp"
#include "run/simulation.hpp"

namespace highwater::explore {
namespace {

// It is its own runs' listener, so that calling it off ends even a long one.
SweepRow play_cell(const Sweep& sweep, std::int64_t cell, std::int64_t seed_offset,
                   const ShouldStop& should_stop) {
  scenario::Scenario scenario = sweep.read(cell).scenario.value();
  const std::uint64_t seed = scenario.seed += static_cast<std::uint64_t>(seed_offset);
  Stoppable listener{should_stop};
  try {
    return row_of(cell, cluster::Simulation{std::move(scenario)}.finish(&listener));
  } catch (const std::logic_error& bug) {
    throw SweepBug{bug, sweep.overrides_of(cell, seed)};
  }
}

std::int64_t count_shrinks(const std::vector<cluster::Change>& history) {
  std::int64_t count = 0;
  for (std::size_t index = 1; index < history.size(); ++index)
    count +=
        static_cast<int>(history[index].state->isr.size() < history[index - 1].state->isr.size());
  return count;
}

}  // namespace

std::int64_t Sweep::cell_count() const {
  std::int64_t count = 1;
  for (const Axis& axis : axes)
    count = std::min<std::int64_t>(count * std::ssize(axis.values), most_sweep_runs + 1);
  return count;
}

std::vector<std::size_t> Sweep::indices_of(std::int64_t cell) const {
  std::vector<std::size_t> indices(axes.size());
  auto rest = static_cast<std::size_t>(cell);
  for (std::size_t axis = axes.size(); axis-- > 0; rest /= axes[axis].values.size())
    indices[axis] = rest % axes[axis].values.size();
  return indices;
}

scenario::Overrides Sweep::overrides_of(std::int64_t cell,
                                        std::optional<std::uint64_t> seed) const {
  scenario::Overrides varied = overrides;
  const std::vector<std::size_t> indices = indices_of(cell);
  for (std::size_t axis = 0; axis < axes.size(); ++axis) axes[axis].apply(indices[axis], varied);
  if (seed) varied.seed = std::to_string(*seed);
  return varied;
}

scenario::Reading Sweep::read(std::int64_t cell) const {
  return scenario::read(source.bytes, source.file, overrides_of(cell));
}

SweepRow row_of(std::int64_t cell, const cluster::Result& result) {
  SweepRow row{.cell = cell,
               .seed = result.scenario->seed,
               .digest = result.digest,
               .ok = result.ok,
               .settled = result.settled,
               .verdict = result.verdict,
               .records = result.records};
  for (const cluster::PartitionStatus& partition : result.status.partitions) {
    row.offline = std::max(row.offline, partition.offline);
    row.under_min_isr = std::max(row.under_min_isr, partition.under_min_isr);
    row.unwritable = std::max(row.unwritable, partition.unwritable);
    row.unreadable = std::max(row.unreadable, partition.unreadable);
    row.isr_shrinks += count_shrinks(partition.history);
  }
  if (result.scenario->names_clusters()) row.crossing = result.crossing_totals();
  row.roll_stuck =
      std::ranges::any_of(result.admin, [&](const auto& call) { return result.is_stuck(call); });
  for (const cluster::ProducerStatus& producer : result.status.producers) {
    row.longest_stall = std::max(row.longest_stall, producer.account.longest_stall);
    row.p99 = std::max(row.p99, producer.account.latency.percentile(99));
  }
  return row;
}

std::vector<SweepRow> run_sweep(const Sweep& sweep, int jobs,
                                const std::function<void(std::int64_t)>& progress) {
  std::vector<SweepRow> rows(static_cast<std::size_t>(sweep.cell_count() * sweep.seeds));
  const auto play = [&](std::size_t index, const ShouldStop& should_stop) {
    const auto run = static_cast<std::int64_t>(index);
    rows[index] = play_cell(sweep, run / sweep.seeds, run % sweep.seeds, should_stop);
  };
  in_parallel(rows.size(), jobs, play, [&](std::size_t done) {
    if (progress) progress(static_cast<std::int64_t>(done));
  });
  return rows;
}

}  // namespace highwater::explore
