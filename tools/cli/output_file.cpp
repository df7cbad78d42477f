#include "tools/cli/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <system_error>
#include <utility>

#include "tools/cli/console.hpp"

namespace highwater::cli {

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  namespace fs = std::filesystem;
  if (path_.empty()) throw UserError("an output file needs a name");
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  if (fs::is_regular_file(status) && fs::is_symlink(path_, ignored)) path_ = fs::canonical(path_);
  if (!fs::exists(status) || fs::is_regular_file(status)) {
    temporary_ = path_;
    temporary_ += fmt::format(".{}.part", getpid());
    removal_.emplace(temporary_.string());
  }
  file_.reset(std::fopen((temporary_.empty() ? path_ : temporary_).c_str(), "wb"));
  if (!file_) fail(errno);
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view text) {
  if (!write_all(file_.get(), text)) fail(errno);
}

void OutputFile::commit(std::string_view rest) {
  if (!rest.empty()) write(rest);
  if (std::fclose(file_.release()) != 0) fail(errno);
  if (temporary_.empty()) return;
  std::error_code error;
  std::filesystem::rename(temporary_, path_, error);
  if (error) fail(error.value());
  temporary_.clear();
}

void OutputFile::fail(int error) const {
  throw UserError(
      fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(error)));
}

void save(const std::filesystem::path& path, std::string_view text) {
  OutputFile{path}.commit(text);
}

void check_distinct(std::initializer_list<Named<const std::optional<std::string>*>> outputs) {
  std::map<std::filesystem::path, std::string_view> flags;
  for (const auto& [flag, path] : outputs) {
    if (!*path) continue;
    const auto [first, is_new] =
        flags.emplace(std::filesystem::path{**path}.lexically_normal(), flag);
    if (!is_new) throw UserError(fmt::format("{} and {} name the same file", first->second, flag));
  }
}

}  // namespace highwater::cli
