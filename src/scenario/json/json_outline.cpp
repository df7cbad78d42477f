#include "scenario/json/json_outline.hpp"

#include <algorithm>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>

#include "scenario/json/encoding.hpp"
#include "scenario/limits.hpp"

namespace highwater::scenario {
namespace {

// A list or a text that is only a little too long is left to the reader, which knows what it holds
// and can name a closer limit. An escape takes up to six bytes for one.
constexpr std::int64_t longest_list = 2 * limits::list_items.most;
constexpr std::int64_t longest_token = 8 * limits::text_bytes.most;

// An array or object that is still open.
struct Level {
  std::size_t number = 0;  // in Outline::sizes
  bool is_object = false;
  std::string_view key;  // that awaits its value, with its quotes
};

bool is_filler(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\n' || letter == ',' || letter == ':';
}

// Where the string, number, word or bracket that starts there has its last character.
std::size_t token_end(std::string_view text, std::size_t at) {
  const auto is_bracket = [](char c) { return c == '[' || c == ']' || c == '{' || c == '}'; };
  if (text[at] == '"') return std::min(closing_quote(text, at), text.size() - 1);
  if (is_bracket(text[at])) return at;
  while (at + 1 < text.size() && !is_filler(text[at + 1]) && !is_bracket(text[at + 1])) ++at;
  return at;
}

JsonProblem excess_after(std::string_view before, const Limit& limit,
                         const std::vector<Level>& levels, const Outline& outline) {
  std::string pointer;
  for (const Level& level : levels) {
    const auto key = nlohmann::json::parse(level.key, nullptr, false);
    if (key.is_string()) pointer += pointer_step(key.get<std::string>());
    if (!level.is_object) pointer += pointer_step(std::to_string(outline.sizes[level.number]));
  }
  return {line_after(before), pointer, limit.exceeded()};
}

// For the value that is to be the next item of the innermost level.
const Limit* limit_passed(std::int64_t values, std::string_view token,
                          const std::vector<Level>& levels, const Outline& outline) {
  if (values > limits::values.most) return &limits::values;
  if (std::ssize(token) > longest_token) return &limits::text_bytes;
  const bool is_in_list = !levels.empty() && !levels.back().is_object;
  return is_in_list && outline.sizes[levels.back().number] >= longest_list ? &limits::list_items
                                                                           : nullptr;
}

}  // namespace

Outline outline_of(std::string_view text) {
  Outline outline;
  std::vector<Level> levels;
  std::int64_t values = 0;
  // The parser passes over a byte-order mark.
  const std::size_t start = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
  for (std::size_t at = start; at < text.size(); ++at) {
    const char letter = text[at];
    if (is_filler(letter)) continue;
    if (letter == '[' || letter == '{') {
      if (std::ssize(levels) == limits::nesting.most) break;
      levels.push_back({outline.sizes.size(), letter == '{'});
      outline.sizes.push_back(0);
      continue;
    }
    if (levels.empty()) break;
    const std::size_t first = at;
    at = token_end(text, at);
    const std::string_view token = text.substr(first, at + 1 - first);
    if (letter == ']' || letter == '}') {
      levels.pop_back();
    } else if (levels.back().is_object && levels.back().key.empty()) {
      levels.back().key = token;
      continue;
    }
    if (const Limit* const limit = limit_passed(++values, token, levels, outline)) {
      outline.excess = excess_after(text.substr(0, first), *limit, levels, outline);
      break;
    }
    if (levels.empty()) break;
    ++outline.sizes[levels.back().number];
    levels.back().key = {};
  }
  return outline;
}

}  // namespace highwater::scenario
