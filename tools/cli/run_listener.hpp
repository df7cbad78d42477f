#pragma once

#include <string_view>

#include "run/simulation.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/output_file.hpp"

namespace highwater::cli {

// Shows progress, heeds Ctrl-C, and writes the trace if there is to be one.
class RunListener final : public cluster::Listener {
 public:
  explicit RunListener(std::string_view task, OutputFile* trace = nullptr)
      : task_(task), trace_(trace) {}

  [[nodiscard]] bool wants_detail() const override { return trace_ != nullptr; }
  void hear(const Observation& observation, const cluster::Cluster& cluster) override;
  void tick(const cluster::Cluster& cluster) override;
  void clear_progress() { progress_.clear(); }

 private:
  std::string_view task_;
  OutputFile* trace_;
  ProgressLine progress_;
};

}  // namespace highwater::cli
