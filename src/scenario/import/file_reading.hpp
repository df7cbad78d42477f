#pragma once

#include <optional>
#include <string>

#include "scenario/import/cluster_facts.hpp"
#include "scenario/import/passages.hpp"

namespace highwater::importer {

// A topic as a file declares it, with its values still as text. An empty one is left open.
struct TopicWords {
  Setting name;
  Setting partitions;
  Setting replication_factor;
  Settings settings;
};

// The file that is being read, and where its facts go.
struct FileReading {
  const std::string& file;
  ClusterFacts& facts;
  Remarks& remarks;

  [[nodiscard]] Where at(const Line& line) const { return {file, line.number}; }

  // Of a number that decides the verdict. None if it is empty, or with an error.
  [[nodiscard]] std::optional<std::int32_t> count_in(Setting setting, std::int32_t least,
                                                     std::int64_t most) const;
  // Null with an error.
  DeclaredTopic* declare(TopicWords topic) const;  // NOLINT(modernize-use-nodiscard)
  void deploy(const Deployment& deployment) const;
  void state_release(const Setting& release) const;
  // Says what to give instead, for a file that keeps its values elsewhere.
  void refuse(const Where& where, std::string_view why, std::string_view instead) const;
};

// The release in an image's tag or in a log: "3.7.1-debian-12-r4", "2.13-2.8.1", "7.5.0-ccs".
[[nodiscard]] std::optional<Release> release_in_tag(std::string_view tag, bool is_confluents);

}  // namespace highwater::importer
