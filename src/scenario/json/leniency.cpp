#include "scenario/json/leniency.hpp"

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace highwater::scenario {
namespace {

constexpr std::size_t nowhere = std::string::npos;

// At or past the end of the text, if the string that opens there is not closed.
std::size_t closing_quote(std::string_view text, std::size_t opening) {
  std::size_t at = opening + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return at;
}

// Trying ignorable_length at every byte would take a second for a file of the largest size.
bool may_be_ignorable(char first) {
  return first == '/' || first == '#' || first == '`' || first == '\xc2';
}

// The length of the comment, Markdown fence or no-break space that the text starts with, or zero.
std::size_t ignorable_length(std::string_view text) {
  if (text.starts_with("//") || text.starts_with('#') || text.starts_with("```"))
    return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) {
    const std::size_t end = text.find("*/", 2);
    return end == nowhere ? 0 : end + 2;
  }
  return text.starts_with("\xc2\xa0") ? 2 : 0;
}

void blank_out(std::string& text, std::size_t from, std::size_t length) {
  for (std::size_t at = from; at < from + length; ++at) {
    if (text[at] != '\n') text[at] = ' ';
  }
}

}  // namespace

void blank_out_leniencies(std::string& text) {
  std::size_t comma = nowhere;  // that follows a value, and that nothing has followed yet
  char previous = ',';
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (may_be_ignorable(text[at]))
      blank_out(text, at, ignorable_length(std::string_view(text).substr(at)));
    const char letter = text[at];
    if (letter == ' ' || letter == '\t' || letter == '\n') continue;
    if (letter == '/') return;  // an open comment, say: the parser will stop here
    if ((letter == ']' || letter == '}') && comma != nowhere) text[comma] = ' ';
    const bool after_value = previous != ',' && previous != '[' && previous != '{';
    comma = letter == ',' && after_value ? at : nowhere;
    previous = letter;
    if (letter == '"') at = closing_quote(text, at);
  }
}

}  // namespace highwater::scenario
