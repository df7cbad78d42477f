#include "scenario/json/encoding.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace highwater::scenario {
namespace {

constexpr char32_t replacement_character = 0xfffd;
constexpr std::size_t nowhere = std::string::npos;

char32_t byte_at(std::string_view bytes, std::size_t at) {
  return static_cast<unsigned char>(bytes[at]);
}

bool is_surrogate(char32_t code) {
  return code >= 0xd800 && code <= 0xdfff;
}

void append_utf8(char32_t code, std::string& out) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  unsigned tail = code < 0x800 ? 1 : 2;
  if (code >= 0x10000) tail = 3;
  out += static_cast<char>((0xff80U >> tail) | (code >> (6 * tail)));
  while (tail-- > 0) out += static_cast<char>(0x80U | ((code >> (6 * tail)) & 0x3fU));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) {
    const std::size_t high = big_endian ? 0 : 1;
    return (byte_at(bytes, at + high) << 8U) | byte_at(bytes, at + 1 - high);
  };
  std::string out;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xfc00U) == 0xd800 && at + 3 < bytes.size() && (unit(at + 2) & 0xfc00U) == 0xdc00) {
      at += 2;
      code = 0x10000 + ((code - 0xd800) << 10U) + (unit(at) - 0xdc00);
    }
    append_utf8(is_surrogate(code) ? replacement_character : code, out);
  }
  return out;
}

// Zero unless the bytes start with a well-formed character beyond ASCII.
std::size_t utf8_length(std::string_view bytes) {
  const char32_t lead = byte_at(bytes, 0);
  if (lead < 0xc2 || lead > 0xf4) return 0;
  std::size_t length = lead < 0xe0 ? 2 : 3;
  if (lead >= 0xf0) length = 4;
  if (bytes.size() < length) return 0;
  char32_t code = lead & (0x7fU >> length);
  for (std::size_t at = 1; at < length; ++at) {
    if ((byte_at(bytes, at) & 0xc0U) != 0x80) return 0;
    code = (code << 6U) | (byte_at(bytes, at) & 0x3fU);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  return overlong || is_surrogate(code) || code > 0x10ffff ? 0 : length;
}

// How many of the first bytes are well-formed.
std::size_t utf8_run(std::string_view bytes) {
  std::size_t at = 0;
  while (at < bytes.size()) {
    const std::size_t length = byte_at(bytes, at) < 0x80 ? 1 : utf8_length(bytes.substr(at));
    if (length == 0) break;
    at += length;
  }
  return at;
}

// Takes each byte that is not UTF-8 for Windows-1252.
std::string from_single_bytes(std::string_view bytes) {
  constexpr std::u32string_view from_0x80 =
      U"\u20ac\ufffd\u201a\u0192\u201e\u2026\u2020\u2021\u02c6\u2030\u0160\u2039\u0152\ufffd"
      U"\u017d\ufffd\ufffd\u2018\u2019\u201c\u201d\u2022\u2013\u2014\u02dc\u2122\u0161\u203a"
      U"\u0153\ufffd\u017e\u0178";
  std::string out;
  out.reserve(bytes.size());
  while (!bytes.empty()) {
    const std::size_t length = utf8_run(bytes);
    const char32_t byte = byte_at(bytes, 0);
    if (length > 0) {
      out += bytes.substr(0, length);
    } else {
      append_utf8(byte < 0xa0 ? from_0x80[byte - 0x80] : byte, out);
    }
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

// JSON starts with an ASCII character, so a zero byte beside it gives UTF-16 away.
std::string decoded(std::string_view bytes) {
  if (bytes.size() >= 2) {
    if (bytes.starts_with("\xff\xfe") || bytes[1] == 0) return from_utf16(bytes, false);
    if (bytes.starts_with("\xfe\xff") || bytes[0] == 0) return from_utf16(bytes, true);
  }
  return from_single_bytes(bytes);
}

void unify_line_ends(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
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

std::string to_utf8(std::string_view bytes) {
  std::string text = decoded(bytes);
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  unify_line_ends(text);
  return text;
}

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

std::size_t closing_quote(std::string_view text, std::size_t opening) {
  std::size_t at = opening + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return at;
}

std::int32_t line_after(std::string_view text) {
  return static_cast<std::int32_t>(1 + std::ranges::count(text, '\n'));
}

}  // namespace highwater::scenario
