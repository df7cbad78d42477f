#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace highwater::cli {

// The lines of standard input: with editing, history and completion on a terminal, and plainly
// otherwise. A line that ends in a backslash goes on in the next.
class LineReader {
 public:
  explicit LineReader(std::vector<std::string_view> completions);

  [[nodiscard]] bool is_interactive() const { return interactive_; }
  // Of the last line read.
  [[nodiscard]] std::int64_t line_number() const { return line_number_; }
  // None at the end of the input. Ctrl-C at the prompt gives "^C".
  std::optional<std::string> read(const std::string& prompt);

 private:
  std::optional<std::string> read_one(const std::string& prompt);

  bool interactive_;
  std::int64_t line_number_ = 0;
  std::vector<std::string> script_;
};

}  // namespace highwater::cli
