// Matching the words that people type against a vocabulary.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/assert.hpp"

namespace highwater {

// One row of a table that names the values of an enum.
template <class Value>
struct Named {
  std::string_view name;
  Value value;
};

[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string_view trimmed(std::string_view text);
// The parts between any of the separators, without the empty ones.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text,
                                                  std::string_view separators);
[[nodiscard]] bool equal_ignoring_case(std::string_view left, std::string_view right);

// The word that takes the fewest edits to reach, if it is close enough to have been meant.
[[nodiscard]] std::optional<std::string_view> nearest_word(std::string_view typed,
                                                           std::span<const std::string_view> words);
// Ends a message about an unknown word: `; did you mean "crash"?`, or else a short vocabulary in
// full, or else nothing.
[[nodiscard]] std::string suggestion(std::string_view typed,
                                     std::span<const std::string_view> words);
// In double quotes, on one line, and cut short if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

template <class Table>
[[nodiscard]] std::vector<std::string_view> names_in(const Table& table) {
  std::vector<std::string_view> names;
  names.reserve(table.size());
  for (const auto& row : table) names.emplace_back(row.name);
  return names;
}

// The row with that name in any letter case, or null.
template <class Table>
[[nodiscard]] const Table::value_type* row_named(const Table& table, std::string_view name) {
  for (const auto& row : table) {
    if (equal_ignoring_case(row.name, name)) return &row;
  }
  return nullptr;
}

template <class Table, class Value>
[[nodiscard]] std::string_view name_in(const Table& table, Value value) {
  for (const auto& row : table) {
    if (row.value == value) return row.name;
  }
  HW_UNREACHABLE();
}

}  // namespace highwater
