#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/result.hpp"

namespace highwater::report {

struct TextOptions {
  bool colour = false;
  bool everything = false;           // if not, long lists are cut to fit a screen
  std::vector<std::string> caveats;  // warnings that could change the verdict
};

// A run for a person to read.
[[nodiscard]] std::string to_text(const cluster::Result& result, const TextOptions& options = {});

// Its last part: the records, the findings and the verdict.
[[nodiscard]] std::string outcome_text(const cluster::Result& result,
                                       const TextOptions& options = {});

// The findings and their stories alone.
[[nodiscard]] std::string findings_text(const cluster::Result& result,
                                        const TextOptions& options = {});

// With a `site`, these two have only that cluster's, under the names that it knows them by.
// As kafka-consumer-groups.sh --describe prints each group.
[[nodiscard]] std::string describe_groups(const cluster::Result& result,
                                          const cluster::ClusterStatus& status,
                                          std::optional<SiteId> site = {});
// As kafka-topics.sh --describe prints it.
[[nodiscard]] std::string describe_topics(const cluster::Result& result,
                                          const cluster::ClusterStatus& status,
                                          std::optional<SiteId> site = {});

}  // namespace highwater::report
