#include "base/words.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>

namespace highwater {
namespace {

constexpr std::size_t longest_word = 100;

constexpr char lower_letter(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

// Insertions, deletions, replacements and swaps of neighbours each count as one.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> before_last(to.size() + 1);
  std::vector<std::size_t> last(to.size() + 1);
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(last.begin(), last.end(), std::size_t{0});
  for (std::size_t i = 1; i <= from.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replace = last[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      row[j] = std::min({replace, last[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
    before_last.swap(last);
    last.swap(row);
  }
  return last.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), lower_letter);
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) parts.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, lower_letter, lower_letter);
}

std::optional<std::string_view> nearest_word(std::string_view typed,
                                             std::span<const std::string_view> words) {
  if (typed.empty() || typed.size() > longest_word) return std::nullopt;
  const std::string lower = lower_case(typed);
  const std::size_t tolerated = std::max<std::size_t>(1, (lower.size() + 1) / 3);
  std::optional<std::string_view> nearest;
  std::size_t fewest = tolerated + 2;
  for (const std::string_view word : words) {
    const std::string candidate = lower_case(word);
    const std::size_t gap =
        std::max(lower.size(), word.size()) - std::min(lower.size(), word.size());
    std::size_t edits = gap > tolerated ? gap : edit_distance(lower, candidate);
    if (edits > tolerated) {
      // A word cut short ranks behind every misspelling.
      if (lower.size() < 3 || !candidate.starts_with(lower)) continue;
      edits = tolerated + 1;
    }
    if (edits < fewest) {
      fewest = edits;
      nearest = word;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view typed, std::span<const std::string_view> words) {
  if (const auto nearest = nearest_word(typed, words)) {
    return "; did you mean " + in_quotes(*nearest) + "?";
  }
  constexpr std::size_t short_vocabulary = 30;
  if (words.empty() || words.size() > short_vocabulary) return {};
  std::string text = words.size() == 1 ? "; expected " : "; expected one of ";
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (index > 0) text += ", ";
    text += words[index];
  }
  return text;
}

std::string in_quotes(std::string_view text) {
  std::size_t length = std::min(text.size(), longest_word);
  const auto continues_a_character = [](char byte) { return (byte & 0xc0) == 0x80; };
  while (length > 0 && length < text.size() && continues_a_character(text[length])) --length;
  std::string quoted = "\"";
  for (const char letter : text.substr(0, length)) {
    quoted += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
  }
  return quoted + (length < text.size() ? "...\"" : "\"");
}

}  // namespace highwater
