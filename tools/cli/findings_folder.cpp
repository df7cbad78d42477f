#include "tools/cli/findings_folder.hpp"

#include <fmt/format.h>

#include "present/report/campaign.hpp"
#include "present/report/phrases.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/output_file.hpp"

namespace highwater::cli {

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    throw UserError(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
}

void FindingsFolder::save_draft(std::uint64_t key, const explore::Discovery& discovery) {
  try {
    const std::filesystem::path file = save_one(discovery);
    drafts_[key] = file;
  } catch (const UserError& error) {
    say("warning: " + report::printable(error.what()));
  }
  std::set<std::filesystem::path> latest;
  for (const auto& [first_key, file] : drafts_) latest.insert(file);
  remove_all_but(latest);
}

void FindingsFolder::save_all(const explore::Summary& summary) {
  std::set<std::filesystem::path> files;
  for (const explore::Discovery& each : summary.findings()) files.insert(save_one(each));
  remove_all_but(files);
}

std::filesystem::path FindingsFolder::save_one(const explore::Discovery& discovery) {
  const auto [name, text] = report::finding_file(discovery);
  std::filesystem::path file = path_ / name;
  if (created_.contains(file)) return file;
  make_folder(path_);
  std::error_code ignored;
  const bool is_new = !std::filesystem::exists(file, ignored);
  save(file, text);
  if (is_new) created_.insert(file);
  return file;
}

void FindingsFolder::remove_all_but(const std::set<std::filesystem::path>& kept) {
  std::erase_if(created_, [&](const std::filesystem::path& file) {
    std::error_code ignored;
    return !kept.contains(file) && std::filesystem::remove(file, ignored);
  });
}

}  // namespace highwater::cli
