#include "teach/shell/words.hpp"

#include <cctype>

#include <fmt/format.h>
#include "base/quantity.hpp"
#include "base/words.hpp"
#include "present/report/phrases.hpp"
#include "scenario/limits.hpp"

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

void expect_no_words(Words words) {
  if (!words.empty()) throw Refusal("unexpected word " + in_quotes(words.front()));
}

const std::string& only_word(Words words, std::string_view what) {
  if (words.empty()) throw Refusal(fmt::format("{} is missing", what));
  expect_no_words(words.subspan(1));
  return words.front();
}

Duration time_in(Words words) {
  std::string text;
  for (const std::string& word : words) text += word;
  if (text.empty()) throw Refusal("a time is missing, such as 5s");
  const Parsed<std::int64_t> time = parse_quantity(Unit::time, text);
  if (!time.value) throw Refusal(time.problem);
  if (*time.value < 0) throw Refusal("a time cannot be negative");
  if (*time.value > scenario::limits::microseconds.most)
    throw Refusal("that " + scenario::limits::microseconds.exceeded());
  return Duration{*time.value};
}

}  // namespace highwater::shell
