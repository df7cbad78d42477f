#include "present/report/csv.hpp"

#include <cstdint>
#include <string_view>

#include "base/quantity.hpp"

namespace highwater::report {
namespace {

bool looks_like_formula(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of(' ');
  return first != std::string_view::npos && cell.find_first_of("=+-@\t\r\n") == first &&
         !plain_number<std::int64_t>(cell);
}

// Semicolons and tabs too, since some spreadsheets split at them.
std::string csv_cell(std::string cell) {
  if (looks_like_formula(cell)) cell.insert(0, 1, '\'');
  if (cell.find_first_of(",;\t\"\r\n") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

std::string csv_line(std::span<const std::string> cells) {
  std::string line;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) line += ',';
    line += csv_cell(cell);
  }
  return line + '\n';
}

}  // namespace highwater::report
