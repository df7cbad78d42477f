#include "tools/cli/line_reader.hpp"

#include <editline/readline.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <sstream>
#include <utility>

#include "base/text.hpp"
#include "scenario/limits.hpp"
#include "scenario/load/read.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/signals.hpp"

namespace highwater::cli {
namespace {

// The library's callbacks take no context.
std::vector<std::string_view>& completion_words() {
  static std::vector<std::string_view> words;
  return words;
}

// The library frees what this returns.
char* nth_completion(const char* begun, int skipped) {
  for (const std::string_view word : completion_words()) {
    if (word.starts_with(begun) && skipped-- == 0) return strndup(word.data(), word.size());
  }
  return nullptr;
}

// Later words are left to the library, which takes them for files.
char** complete(const char* begun, int start, int /*end*/) {
  return start == 0 ? rl_completion_matches(begun, nth_completion) : nullptr;
}

std::vector<std::string> script_lines() {
  const Parsed<scenario::Source> source = scenario::file_source("-");
  if (!source.value) throw UserError("standard input " + source.problem);
  if (std::ssize(source.value->bytes) > scenario::limits::file_bytes.most)
    throw UserError("the script " + scenario::limits::file_bytes.exceeded());
  std::vector<std::string> lines;
  std::istringstream text{to_utf8(source.value->bytes)};
  for (std::string line; std::getline(text, line);) lines.push_back(std::move(line));
  return lines;
}

}  // namespace

LineReader::LineReader(std::vector<std::string_view> completions)
    : interactive_(isatty(STDIN_FILENO) == 1) {
  if (!interactive_) {
    script_ = script_lines();
    return;
  }
  std::setlocale(LC_CTYPE, "");
  completion_words() = std::move(completions);
  rl_attempted_completion_function = complete;
}

std::optional<std::string> LineReader::read(const std::string& prompt) {
  std::optional<std::string> line = read_one(prompt);
  while (line && trimmed(*line).ends_with('\\')) {
    line->erase(line->rfind('\\'));
    *line += read_one("> ").value_or("");
  }
  if (interactive_ && is_interrupted()) {
    forget_interrupt();
    print("\n");
    return "^C";
  }
  if (interactive_ && line && !trimmed(*line).empty()) add_history(line->c_str());
  return line;
}

std::optional<std::string> LineReader::read_one(const std::string& prompt) {
  if (!interactive_) {
    if (line_number_ == std::ssize(script_)) return std::nullopt;
    return script_[static_cast<std::size_t>(line_number_++)];
  }
  const std::unique_ptr<char, void (*)(void*)> line{readline(prompt.c_str()), &std::free};
  return line ? std::optional<std::string>{line.get()} : std::nullopt;
}

}  // namespace highwater::cli
