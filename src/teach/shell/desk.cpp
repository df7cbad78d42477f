#include "teach/shell/desk.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/words.hpp"

namespace highwater::shell {

bool Desk::write_file(Words words) {
  const auto arrow = std::ranges::find(words, ">");
  if ((words.front() != "echo" && words.front() != "cat") || arrow == words.end()) return false;
  if (arrow + 1 == words.end()) throw Refusal("the file's name is missing");
  const std::string& name = *(arrow + 1);
  if (words.front() == "echo") {
    files[name] = fmt::format("{}\n", fmt::join(words.begin() + 1, arrow, " "));
    return true;
  }
  const auto marker =
      std::ranges::find_if(words, [](const std::string& word) { return word.starts_with("<<"); });
  if (marker == words.end() || (*marker == "<<" && marker + 1 == words.end()))
    throw Refusal("expected: cat > FILE <<EOF");
  end_of_file = *marker == "<<" ? *(marker + 1) : marker->substr(2);
  files[open_file = name].clear();
  return true;
}

void Desk::add_to_file(std::string_view line) {
  if (trimmed(line) == end_of_file || line == "^C" || line == "^D") {
    open_file.clear();
  } else {
    files[open_file].append(line).push_back('\n');
  }
}

}  // namespace highwater::shell
