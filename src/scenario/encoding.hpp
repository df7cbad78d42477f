// Undoes what editors and people do to a JSON file. Line numbers are kept.
#pragma once

#include <string>
#include <string_view>

namespace highwater::scenario {

// Valid UTF-8 with "\n" between lines, from UTF-8, UTF-16 or Windows-1252, with or without a
// byte-order mark.
[[nodiscard]] std::string to_utf8(std::string_view bytes);

// Puts blanks in place of comments, Markdown fences, trailing commas and no-break spaces between
// values.
void blank_out_leniencies(std::string& text);

}  // namespace highwater::scenario
