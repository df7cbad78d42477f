#pragma once

#include <string>

#include "run/result.hpp"

namespace highwater::report {

struct HistoryLine {
  // From the first to be left out to the last.
  enum class Weight : std::uint8_t { detail, news, turning_point, step };

  Instant at;
  Weight weight = Weight::news;
  std::string text;
  std::size_t place = 0;
  std::optional<PartitionId> partition;  // if it is about one alone
};

// In order. Unless `everything`, like changes to many partitions become one line.
[[nodiscard]] std::vector<HistoryLine> history_lines(const cluster::Result& result,
                                                     bool everything = false);
// Returns how many lines went. Within one weight, later lines go first.
std::size_t keep_weightiest(std::vector<HistoryLine>& lines, std::size_t most_lines);

// One entry of a list of events: its time, then its sentence.
[[nodiscard]] std::string timed_line(Instant at, std::string_view sentence);

// What happened and when. Unless `everything`, the least important lines give way until it fits
// a screen.
[[nodiscard]] std::string history_text(const cluster::Result& result, bool everything);

}  // namespace highwater::report
