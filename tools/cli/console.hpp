// The program's dealings with its terminal, its files and its signals.
#pragma once

#include <chrono>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include "protocol/words.hpp"

namespace highwater::cli {

enum class Exit : int { fine = 0, failed = 1, bad_input = 2, bug = 3, interrupted = 130 };

// Something that the user can put right. It ends the program with Exit::bad_input.
class UserError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Interrupted : std::exception {};

// From then on Ctrl-C and SIGTERM only set a flag, and a closed pipe is an error like any other.
void catch_signals();
[[nodiscard]] bool is_interrupted();
// For a program that goes on after Ctrl-C.
void forget_interrupt();

// To standard output.
void print(std::string_view text);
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

// A file that appears whole, on commit(), or not at all. A pipe or a device is written directly.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  void commit();

 private:
  [[noreturn]] void fail(int error) const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;  // empty when writing directly, and once committed
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, &std::fclose};
};

void save(const std::filesystem::path& path, std::string_view text);

// Throws UserError if two of the flags name one file.
void check_distinct(std::initializer_list<Named<const std::optional<std::string>*>> outputs);

}  // namespace highwater::cli
