#include "tools/cli/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "present/report/phrases.hpp"

namespace highwater::cli {
namespace {

// Whatever links lead to it, and whether or not it exists yet.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::exists(one, ignored))
    return fs::is_regular_file(one, ignored) && fs::equivalent(one, other, ignored);
  const auto resolved = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  return !resolved(one).empty() && resolved(one) == resolved(other);
}

}  // namespace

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
  if (!file_) error_ = errno;
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!temporary_.empty()) std::filesystem::remove(temporary_, ignored);
}

void OutputFile::write(std::string_view text) {
  if (error_ == 0 && !write_all(file_.get(), text)) error_ = errno;
}

// A reader that has closed its pipe has had all that it wants.
void OutputFile::check() const {
  if (error_ != 0 && error_ != EPIPE) throw UserError(failure_text());
}

void OutputFile::warn_of_failure() const {
  if (error_ != 0) say("warning: " + report::printable(failure_text()) + "; going on without it");
}

void OutputFile::commit(std::string_view rest) {
  if (!rest.empty()) write(rest);
  if (error_ == 0 && std::fclose(file_.release()) != 0) error_ = errno;
  if (error_ == 0 && !temporary_.empty()) {
    std::error_code error;
    std::filesystem::rename(temporary_, path_, error);
    error_ = error.value();
  }
  check();
  temporary_.clear();
}

std::string OutputFile::failure_text() const {
  return fmt::format("cannot write {}: {}", path_.string(),
                     std::generic_category().message(error_));
}

void save(const std::filesystem::path& path, std::string_view text) {
  OutputFile{path}.commit(text);
}

void check_distinct(const std::vector<std::string>& inputs,
                    std::initializer_list<Named<const std::optional<std::string>*>> outputs) {
  std::vector<Named<std::string>> earlier;
  for (const auto& [flag, given] : outputs) {
    if (!*given) continue;
    const std::string& path = **given;
    for (const std::string& input : inputs) {
      std::error_code ignored;
      if (std::filesystem::exists(path, ignored) &&
          is_same_file(path, input == "-" ? "/dev/stdin" : input))
        throw UserError(fmt::format("{} would replace {}, which is being read", flag, path));
    }
    for (const auto& [other_flag, other] : earlier) {
      if (path == other || is_same_file(path, other))
        throw UserError(fmt::format("{} and {} name the same file", other_flag, flag));
    }
    earlier.push_back({flag, path});
  }
}

Exit deliver(Exit exit, std::initializer_list<std::function<void()>> deliveries) {
  for (const std::function<void()>& delivery : deliveries) {
    try {
      delivery();
    } catch (const UserError& error) {
      say("highwater: " + report::printable(error.what()));
      exit = std::max(exit, Exit::bad_input);
    }
  }
  return exit;
}

}  // namespace highwater::cli
