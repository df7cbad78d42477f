// From what an operator has at hand to a scenario of their cluster.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scenario/import/remark.hpp"
#include "scenario/load/read.hpp"

namespace highwater::importer {

// The command line's flags, as typed.
struct Options {
  std::optional<std::string> kafka;
  std::optional<std::string> mode;
  std::vector<std::string> racks;  // names to deal, or "1=a" and "controller-1=a"
  std::optional<std::string> outage;
  bool roll = false;
};

struct Imported {
  std::optional<std::string> scenario;  // valid JSON that runs; none if there are errors
  std::vector<Remark> remarks;
};

[[nodiscard]] Imported import_cluster(std::span<const scenario::Source> sources,
                                      const Options& options = {});

}  // namespace highwater::importer
