#include "present/report/phrases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/words.hpp"

namespace highwater::report {

std::string clock_text(Instant at) {
  const std::int64_t milliseconds = at.time_since_epoch() / 1ms;
  return fmt::format("{}.{:03}s", milliseconds / 1000, milliseconds % 1000);
}

std::string rough_text(Duration time) {
  if (time == Duration{}) return "0s";
  if (time < 1ms) return fmt::format("{}us", time.count());
  const Duration unit = time < 1s ? Duration{1ms} : Duration{1s};
  const double value = static_cast<double>(time.count()) / static_cast<double>(unit.count());
  const int decimals = static_cast<int>(value < 10) + static_cast<int>(value < 100);
  return fmt::format("{:.{}f}{}", value, decimals, time < 1s ? "ms" : "s");
}

std::string exact_text(Duration time) {
  return quantity_text(Unit::time, time.count());
}

std::string milliseconds_text(Duration time) {
  const std::int64_t fraction = (time % 1ms).count();
  return fraction == 0 ? std::to_string(time / 1ms) : fmt::format("{}.{:03}", time / 1ms, fraction);
}

std::string number_text(std::int64_t number) {
  std::string text = std::to_string(number);
  const std::size_t first_digit = number < 0 ? 1 : 0;
  for (std::size_t end = text.size(); end > first_digit + 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", number_text(count), noun, count == 1 ? "" : "s");
}

std::string list_text(const BrokerList& brokers) {
  std::string text;
  for (const BrokerId broker : brokers)
    text += fmt::format("{}{}", text.empty() ? "" : ",", raw(broker));
  return text;
}

std::string leader_text(std::optional<BrokerId> leader) {
  return leader ? std::to_string(raw(*leader)) : "none";
}

std::string enumerated(std::span<const std::string> items, std::size_t most) {
  if (items.size() <= 1) return items.empty() ? "nothing" : items[0];
  const std::size_t named = items.size() <= most ? items.size() - 1 : most - 1;
  const std::string last =
      items.size() <= most ? items.back() : fmt::format("{} more", items.size() - named);
  return fmt::format("{} and {}", fmt::join(items.first(named), ", "), last);
}

std::string printable(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool ends_c1_control = byte >= 0x80 && byte < 0xa0 && safe.ends_with('\xc2');
    if (ends_c1_control) safe.pop_back();
    safe += byte < 0x20 || byte == 0x7f || ends_c1_control ? ' ' : c;
  }
  return safe;
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view{"-_./=:,+@%"}.find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string{R"('\'')"} : std::string{c};
  return quoted + "'";
}

std::string wrapped(std::string_view text, std::size_t indent) {
  constexpr std::size_t width = 100;
  std::string lines;
  std::size_t column = indent;
  for (const std::string_view word : split(text, " ")) {
    if (column > indent) {
      const bool fits = column + 1 + word.size() <= width;
      lines += fits ? " " : "\n" + std::string(indent, ' ');
      column = fits ? column + 1 : indent;
    }
    lines += word;
    column += word.size();
  }
  return lines;
}

std::string table_text(const Rows& rows, std::size_t first_number) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      text += column < first_number ? fmt::format("  {:<{}}", row[column], widths[column])
                                    : fmt::format("  {:>{}}", row[column], widths[column]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace highwater::report
