// Cuts a command line into words.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>
#include "kafka/protocol/ids.hpp"

namespace highwater::shell {

// Why a command cannot be done. The session is then as it was.
class Refusal : public std::runtime_error {
 public:
  explicit Refusal(std::string_view cause);
};

using Words = std::span<const std::string>;

// Quotes and backslashes work as in a POSIX shell, and # begins a comment. What stands between
// brackets or braces is kept as it is, since it is JSON.
[[nodiscard]] std::vector<std::string> words_in(std::string_view line);

// Each of these throws Refusal.
void expect_no_words(Words words);
[[nodiscard]] const std::string& only_word(Words words, std::string_view what);
[[nodiscard]] Duration time_in(Words words);

}  // namespace highwater::shell
