#include "scenario/import/shell_words.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "kafka/protocol/ids.hpp"

namespace highwater::importer {
namespace {

class ShellScanner {
 public:
  ShellScanner(std::string_view script, std::int32_t line) : rest_(script), line_(line) {}

  std::vector<ShellCommand> scan() && {
    while (!rest_.empty()) step();
    end_command();
    return std::move(commands_);
  }

 private:
  void step() {
    const char letter = rest_.front();
    if (rest_.starts_with("\\\n")) {
      take(2);
    } else if (letter == '\\') {
      add(take(2).substr(1));
    } else if (letter == '#' && !word_) {
      take(rest_.find('\n'));
    } else if (letter == '"' || letter == '\'') {
      add_quoted(letter);
    } else if (rest_.starts_with("$(") || rest_.starts_with("${")) {
      add(take(bracketed_length()));
    } else if (letter == '(' && word_ && word_->ends_with('=')) {
      add_array();
    } else if (contains(std::string_view{"\n;&|"}, letter)) {
      end_command();
      take(1);
    } else if (letter == ' ' || letter == '\t') {
      end_word();
      take(1);
    } else {
      add(take(1));
    }
  }

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    line_ += static_cast<std::int32_t>(std::ranges::count(taken, '\n'));
    return taken;
  }

  [[nodiscard]] std::size_t bracketed_length() const {
    std::ptrdiff_t depth = 0;
    for (std::size_t at = 0; at < rest_.size(); ++at) {
      if (rest_[at] == '(' || rest_[at] == '{') ++depth;
      if ((rest_[at] == ')' || rest_[at] == '}') && --depth == 0) return at + 1;
    }
    return rest_.size();
  }

  void add_quoted(char quote) {
    add(take(1).substr(1));
    while (!rest_.empty() && rest_.front() != quote) {
      const bool is_escape = quote == '"' && rest_.starts_with("\\\"");
      add(is_escape ? take(2).substr(1) : take(1));
    }
    take(1);
  }

  // As one word, with blanks between its items and in place of its comments.
  void add_array() {
    std::string items{take(bracketed_length())};
    for (std::size_t at = items.find('#'); at != std::string::npos; at = items.find('#', at + 1)) {
      if (!contains(std::string_view{"( \t\n"}, items[at - 1])) continue;
      const std::size_t end = std::min(items.find('\n', at), items.size());
      std::fill_n(items.begin() + static_cast<std::ptrdiff_t>(at), end - at, ' ');
    }
    std::erase_if(items, [](char letter) { return contains(std::string_view{"()\"'\\"}, letter); });
    std::ranges::replace(items, '\n', ' ');
    add(items);
  }

  void add(std::string_view text) {
    if (!word_ && command_.words.empty()) command_.line = line_;
    if (!word_) word_.emplace();
    *word_ += text;
  }

  void end_word() {
    if (word_) command_.words.push_back(*std::exchange(word_, std::nullopt));
  }

  void end_command() {
    end_word();
    if (!command_.words.empty()) commands_.push_back(std::exchange(command_, {}));
  }

  std::string_view rest_;
  std::int32_t line_;
  std::optional<std::string> word_;
  ShellCommand command_;
  std::vector<ShellCommand> commands_;
};

}  // namespace

std::vector<ShellCommand> commands_in(std::string_view script, std::int32_t first_line) {
  return ShellScanner{script, first_line}.scan();
}

}  // namespace highwater::importer
