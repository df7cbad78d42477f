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
  std::int32_t command_line = 0;

  // Null if it has nothing but comments.
  [[nodiscard]] const Line* first_content() const;
  // Its lines as they stood.
  [[nodiscard]] std::string text() const;
};

[[nodiscard]] std::vector<Line> lines_in(std::string_view text, std::int32_t first_number = 1);
[[nodiscard]] std::vector<Passage> passages_in(std::string_view text);

// It ends in a backslash that nothing escapes.
[[nodiscard]] bool is_continued(std::string_view line);
[[nodiscard]] bool is_comment(std::string_view line);
// "[2024-03-05 08:15:02,114] INFO ..."
[[nodiscard]] bool is_log_line(std::string_view line);
// It could be the first line of YAML or of Terraform.
[[nodiscard]] bool opens_document(std::string_view line);
[[nodiscard]] inline bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace highwater::importer
