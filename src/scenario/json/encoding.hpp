// Undoes what editors and people do to a JSON file. Line numbers are kept.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace highwater::scenario {

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

// Valid UTF-8 with "\n" between lines, from UTF-8, UTF-16 or Windows-1252, with or without a
// byte-order mark.
[[nodiscard]] std::string to_utf8(std::string_view bytes);

// Puts blanks in place of comments, Markdown fences, trailing commas and no-break spaces between
// values.
void blank_out_leniencies(std::string& text);

// At or past the end of the text, if the string that opens there is not closed.
[[nodiscard]] std::size_t closing_quote(std::string_view text, std::size_t opening);
// The number of the line on which whatever follows that text begins.
[[nodiscard]] std::int32_t line_after(std::string_view text);

}  // namespace highwater::scenario
