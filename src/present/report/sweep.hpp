// What a sweep came to, for people and for programs.
#pragma once

#include <string>
#include <vector>

#include "explore/sweep/sweep.hpp"

namespace highwater::report {

struct SweepReport {
  std::string source;  // as `run` must be given it
  explore::Sweep sweep;
  std::vector<explore::SweepRow> rows;
  std::vector<std::string> caveats;

  [[nodiscard]] std::string command_for(const explore::SweepRow& row) const;
  // By axis.
  [[nodiscard]] std::vector<std::string> values_of(const explore::SweepRow& row) const;
  [[nodiscard]] bool has_crossings() const;
};

[[nodiscard]] std::vector<std::string> sweep_figure_titles(const SweepReport& report);

struct SweepFigure {
  std::int64_t size = 0;  // to compare it by
  std::string text;
};

// One combination of values. Each figure is the worst of its runs.
struct SweepCell {
  const explore::SweepRow* worst = nullptr;
  std::vector<SweepFigure> figures;  // in the order of their titles
};

[[nodiscard]] std::vector<SweepCell> sweep_cells(const SweepReport& report);
// The text numbers its cells, and a page shows their values.
enum class CellNames : std::uint8_t { numbers, values };
// What follows the cells.
[[nodiscard]] std::string sweep_notes(const SweepReport& report, CellNames names);

// A line for each cell; and if a step's time varies, the moments at which harm is done.
[[nodiscard]] std::string sweep_text(const SweepReport& report);

// These have a row for each run.
[[nodiscard]] std::string sweep_json(const SweepReport& report);
[[nodiscard]] std::string sweep_csv(const SweepReport& report);

}  // namespace highwater::report
