#pragma once

#include "run/simulation.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/output_file.hpp"

namespace highwater::cli {

// What `run --metrics` writes: CSV if the file's name says so, and otherwise OpenMetrics.
class MetricsFile {
 public:
  MetricsFile(const RunArguments& arguments, Duration duration);

  void warn_of_failure() const { file_.warn_of_failure(); }
  // Plays a new simulation up to its duration.
  void measure(cluster::Simulation& simulation, cluster::Listener& listener);
  void commit() { file_.commit(); }

 private:
  Duration interval_;
  Duration start_;
  bool is_csv_;
  OutputFile file_;
};

}  // namespace highwater::cli
