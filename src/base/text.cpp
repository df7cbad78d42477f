#include "base/text.hpp"

#include <iconv.h>

#include <algorithm>

namespace highwater {
namespace {

// Every format that is read begins in ASCII, so a zero byte beside that gives UTF-16 away.
const char* unicode_form_of(std::string_view bytes) {
  if (bytes.size() < 2) return "UTF-8";
  if (bytes.starts_with("\xff\xfe") || bytes[1] == 0) return "UTF-16LE";
  return bytes.starts_with("\xfe\xff") || bytes[0] == 0 ? "UTF-16BE" : "UTF-8";
}

void unify_line_ends(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
}

}  // namespace

std::optional<std::string> decode(const char* encoding, std::string_view bytes) {
  std::string source{bytes};
  std::string text(3 * bytes.size(), '\0');
  char* in = source.data();
  char* out = text.data();
  std::size_t unread = source.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  return unread == 0 ? std::optional{std::move(text)} : std::nullopt;
}

std::string to_utf8(std::string_view bytes) {
  std::optional<std::string> text;
  // The last takes any bytes.
  for (const char* encoding : {unicode_form_of(bytes), "WINDOWS-1252", "ISO-8859-1"}) {
    if (!text) text = decode(encoding, bytes);
  }
  constexpr std::string_view byte_order_mark = "\ufeff";
  if (text.value().starts_with(byte_order_mark)) text->erase(0, byte_order_mark.size());
  unify_line_ends(*text);
  return std::move(*text);
}

}  // namespace highwater
