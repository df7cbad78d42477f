#include "tools/cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <map>
#include <system_error>
#include <utility>

namespace highwater::cli {
namespace {

using namespace std::chrono_literals;

std::atomic<bool>& interrupt_flag() {
  static constinit std::atomic<bool> flag{false};
  return flag;
}

// A second signal ends the program at once.
void on_interrupt(int signal) {
  interrupt_flag() = true;
  std::signal(signal, SIG_DFL);
}

bool write_all(std::FILE* file, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), file) == text.size();
}

}  // namespace

void catch_signals() {
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
  std::signal(SIGPIPE, SIG_IGN);
}

bool is_interrupted() {
  return interrupt_flag();
}

void forget_interrupt() {
  interrupt_flag() = false;
  catch_signals();
}

void print(std::string_view text) {
  if (!write_all(stdout, text) || std::fflush(stdout) != 0) {
    throw UserError("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

void say(std::string_view line) {
  write_all(stderr, fmt::format("{}\n", line));
}

bool wants_colour() {
  const char* refusal = std::getenv("NO_COLOR");
  return isatty(STDOUT_FILENO) == 1 && (refusal == nullptr || *refusal == '\0');
}

ProgressLine::ProgressLine()
    : on_terminal_(isatty(STDERR_FILENO) == 1), next_(std::chrono::steady_clock::now() + 500ms) {}

bool ProgressLine::is_due() const {
  return on_terminal_ && std::chrono::steady_clock::now() >= next_;
}

void ProgressLine::show(std::string_view text) {
  write_all(stderr, fmt::format("\r{}\x1b[K", text));
  shown_ = true;
  next_ = std::chrono::steady_clock::now() + 100ms;
}

void ProgressLine::clear() {
  if (std::exchange(shown_, false)) write_all(stderr, "\r\x1b[K");
}

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  namespace fs = std::filesystem;
  if (path_.empty()) throw UserError("an output file needs a name");
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  if (fs::is_regular_file(status) && fs::is_symlink(path_, ignored)) path_ = fs::canonical(path_);
  if (!fs::exists(status) || fs::is_regular_file(status)) {
    temporary_ = path_;
    temporary_ += fmt::format(".{}.part", getpid());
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

void OutputFile::commit() {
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
  OutputFile file{path};
  file.write(text);
  file.commit();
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
