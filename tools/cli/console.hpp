// The program's dealings with its terminal.
#pragma once

#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <string_view>

namespace highwater::cli {

enum class Exit : int { fine = 0, failed = 1, bad_input = 2, bug = 3, interrupted = 130 };

// Something that the user can put right. It ends the program with Exit::bad_input.
class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// On failure, errno has the cause.
bool write_all(std::FILE* file, std::string_view text);
// To standard output. Returns false if that is a pipe whose reader has had enough, as `head` has.
bool print(std::string_view text);
// A line on standard error.
void say(std::string_view line);
[[nodiscard]] bool wants_colour();

// One line on standard error that rewrites itself, if that is a terminal and the work is slow.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  [[nodiscard]] bool is_due() const;
  void show(std::string_view text);
  void clear();

 private:
  bool on_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace highwater::cli
