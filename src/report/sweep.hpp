// What a sweep came to, for people and for programs.
#pragma once

#include <string>
#include <vector>

#include "explore/sweep.hpp"

namespace highwater::report {

struct SweepReport {
  std::string source;  // as `run` must be given it
  explore::Sweep sweep;
  std::vector<explore::SweepRow> rows;
  std::vector<std::string> caveats;

  [[nodiscard]] std::string command_for(const explore::SweepRow& row) const;
  // By axis.
  [[nodiscard]] std::vector<std::string> values_of(const explore::SweepRow& row) const;
};

// A line for each cell; and if a step's time varies, the moments at which harm is done.
[[nodiscard]] std::string sweep_text(const SweepReport& report);

// These have a row for each run.
[[nodiscard]] std::string sweep_json(const SweepReport& report);
[[nodiscard]] std::string sweep_csv(const SweepReport& report);

}  // namespace highwater::report
