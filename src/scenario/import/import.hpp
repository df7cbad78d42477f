// From what an operator has at hand to a scenario of their cluster.
#pragma once

#include <optional>
#include <set>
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
  std::optional<std::string> library;  // "sarama", "librdkafka:1.4"
  std::vector<std::string> set;        // KEY=VALUE, for a placeholder or else as for `run`
  std::set<std::string> unchosen;      // files that were only found in a folder
};

struct Imported {
  std::optional<std::string> scenario;  // valid JSON that runs; none if there are errors
  std::vector<Remark> remarks;
  std::set<std::string> listed;  // the topics whose replicas are all known, and not assumed
};

// Whether it is meant as a scenario, and so needs no importing.
[[nodiscard]] bool is_scenario(const scenario::Source& source);

[[nodiscard]] Imported import_cluster(std::span<const scenario::Source> sources,
                                      const Options& options = {});

}  // namespace highwater::importer
