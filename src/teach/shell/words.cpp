#include "teach/shell/words.hpp"

#include <cctype>

#include "present/report/phrases.hpp"

namespace highwater::shell {
namespace {

class Scanner {
 public:
  explicit Scanner(std::string_view line) : rest_(line) {}

  bool finds_a_word() {
    while (at_blank()) rest_.remove_prefix(1);
    return !rest_.empty() && rest_.front() != '#';
  }

  std::string word() {
    std::string word;
    while (!rest_.empty() && !at_blank()) {
      const char letter = take("");
      if (letter == '"' || letter == '\'') {
        word += quoted(letter);
      } else if (letter == '[' || letter == '{') {
        word += letter + bracketed();
      } else {
        word += letter == '\\' ? take("a backslash ends the line") : letter;
      }
    }
    return word;
  }

 private:
  [[nodiscard]] bool at_blank() const {
    return !rest_.empty() && std::isspace(static_cast<unsigned char>(rest_.front())) != 0;
  }

  char take(const char* problem) {
    if (rest_.empty()) throw Refusal(problem);
    const char letter = rest_.front();
    rest_.remove_prefix(1);
    return letter;
  }

  std::string quoted(char quote) {
    constexpr const char* problem = "a quote is not closed";
    std::string text;
    for (char letter = take(problem); letter != quote; letter = take(problem))
      text += letter == '\\' && quote == '"' ? take(problem) : letter;
    return text;
  }

  // Up to and including the bracket that closes the one just taken.
  std::string bracketed() {
    const std::string_view from = rest_;
    for (int depth = 1; depth > 0;) {
      const char letter = take("a bracket is not closed");
      if (letter == '"') quoted(letter);
      if (letter == '[' || letter == '{') ++depth;
      if (letter == ']' || letter == '}') --depth;
    }
    return std::string{from.substr(0, from.size() - rest_.size())};
  }

  std::string_view rest_;
};

}  // namespace

// A cause repeats what was typed, and a NUL in that would cut it short.
Refusal::Refusal(std::string_view cause) : std::runtime_error(report::printable(cause)) {}

std::vector<std::string> words_in(std::string_view line) {
  std::vector<std::string> words;
  for (Scanner scanner{line}; scanner.finds_a_word();) words.push_back(scanner.word());
  return words;
}

}  // namespace highwater::shell
