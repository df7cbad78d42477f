#include "tools/cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace highwater::cli {

using namespace std::chrono_literals;

bool write_all(std::FILE* file, std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), file) == text.size();
}

bool print(std::string_view text) {
  if (write_all(stdout, text) && std::fflush(stdout) == 0) return true;
  if (errno == EPIPE) return false;
  throw UserError("cannot write to standard output: " + std::generic_category().message(errno));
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

}  // namespace highwater::cli
