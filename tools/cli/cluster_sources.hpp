// What `import` and `check` read. Each throws UserError.
#pragma once

#include "tools/cli/commands.hpp"

namespace highwater::cli {

struct ClusterSources {
  std::vector<scenario::Source> files;
  std::set<std::string> unchosen;  // those that were only found in a folder

  [[nodiscard]] std::vector<std::string> paths() const;
};

[[nodiscard]] ClusterSources read_sources(const std::vector<std::string>& paths);

// From those, and from the live cluster if there is one.
[[nodiscard]] importer::Imported import_from(ClusterSources sources,
                                             const ClusterArguments& arguments);

}  // namespace highwater::cli
