// Cuts pasted text at its prompts.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace highwater::importer {

struct Line {
  std::int32_t number = 0;
  std::string_view text;
};

// What one command printed, or a whole file.
struct Passage {
  std::string command;  // with its prompt; empty before the first
  std::vector<Line> lines;
};

[[nodiscard]] std::vector<Passage> passages_in(std::string_view text);

// It ends in a backslash that nothing escapes.
[[nodiscard]] bool is_continued(std::string_view line);
[[nodiscard]] bool is_comment(std::string_view line);
// A template, a shell or a config provider has yet to fill it in.
[[nodiscard]] bool has_placeholder(std::string_view value);
[[nodiscard]] inline bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace highwater::importer
