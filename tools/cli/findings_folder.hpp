#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>

#include "explore/fuzz/summary.hpp"

namespace highwater::cli {

// Throws UserError.
void make_folder(const std::filesystem::path& folder);

// Where a campaign's findings go. Each is saved as soon as it is found, so that not even SIGKILL
// loses it, and is replaced once it has been shrunk.
class FindingsFolder {
 public:
  explicit FindingsFolder(std::filesystem::path path) : path_(std::move(path)) {}

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // In place of the last with that key. A failure to write it does not end the search.
  void save_draft(std::uint64_t key, const explore::Discovery& discovery);
  // Saves its findings, and then removes the drafts that are not among them. Throws UserError.
  void save_all(const explore::Summary& summary);

 private:
  std::filesystem::path save_one(const explore::Discovery& discovery);
  void remove_all_but(const std::set<std::filesystem::path>& kept);

  std::filesystem::path path_;
  std::map<std::uint64_t, std::filesystem::path> drafts_;
  std::set<std::filesystem::path> created_;  // an earlier campaign's file may have the same name
};

}  // namespace highwater::cli
