// From bytes to text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace highwater {

// None if the bytes are not valid in that encoding, which is named as iconv names it.
[[nodiscard]] std::optional<std::string> decode(const char* encoding, std::string_view bytes);

// UTF-8 with "\n" between lines and no byte-order mark, from any of the encodings that a file may
// have: UTF-8, UTF-16 or Windows-1252.
[[nodiscard]] std::string to_utf8(std::string_view bytes);

}  // namespace highwater
