// What a fuzzing campaign came to, for people and for programs.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "explore/fuzz/summary.hpp"
#include "present/report/text.hpp"

namespace highwater::report {

// A finding as a scenario file. The name follows from the text, so that one campaign's files never
// replace another's.
struct FindingFile {
  std::string name;
  std::string text;
};
[[nodiscard]] FindingFile finding_file(const explore::Discovery& discovery);

// What a discovery is, and its story. It plays the scenario to tell it.
[[nodiscard]] std::string discovery_text(const explore::Discovery& discovery,
                                         const TextOptions& options);

// `folder` holds the findings' files.
[[nodiscard]] std::string campaign_text(const explore::Summary& summary,
                                        const std::filesystem::path& folder,
                                        const TextOptions& options);
[[nodiscard]] std::string campaign_json(const explore::Summary& summary,
                                        const std::filesystem::path& folder);

// All of a summary, for `merge` to read back. None if the text is not one.
[[nodiscard]] std::string shard_json(const explore::Summary& summary);
[[nodiscard]] std::optional<explore::Summary> read_shard(std::string_view text);

}  // namespace highwater::report
