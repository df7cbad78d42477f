// kafka-consumer-groups.sh --describe, with or without --members and --state.
#include <algorithm>

#include "kafka/protocol/names.hpp"
#include "scenario/import/readers.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {

GroupsReader::GroupsReader(const FileReading& reading, std::string_view command)
    : reading_(&reading), asked_group_("group") {
  const std::vector<std::string_view> words = split(command, " =\t\n\\'\"");
  const auto flag = std::ranges::find(words, "--group");
  if (words.end() - flag > 1) asked_group_ = *std::next(flag);
}

bool GroupsReader::read(const Line& line) {
  const std::string_view text = trimmed(line.text);
  if (text.starts_with("Consumer group '") || text.starts_with("Warning: Consumer group '") ||
      text.starts_with("Note: This will "))
    return true;
  const bool is_heading = (text.starts_with("GROUP") || text.starts_with("TOPIC")) &&
                          (mentions(text, "CURRENT-OFFSET") || mentions(text, "CONSUMER-ID") ||
                           mentions(text, "COORDINATOR"));
  if (!is_heading && columns_.empty()) return false;
  const std::vector<std::string_view> cells = split(text, " \t");
  if (is_heading) {
    columns_ = cells;
    return true;
  }
  if (cells.size() < 4 || cells.front().ends_with(':') || mentions(cells.front(), "=")) {
    columns_.clear();
    return false;
  }
  read_row(line, cells);
  return true;
}

void GroupsReader::read_row(const Line& line, std::span<const std::string_view> cells) {
  const auto cell = [&](std::string_view title) {
    const auto place =
        static_cast<std::size_t>(std::ranges::find(columns_, title) - columns_.begin());
    return place < std::min(columns_.size(), cells.size()) && cells[place] != "-"
               ? std::string{cells[place]}
               : std::string{};
  };
  const std::string topic = cell("TOPIC");
  const std::optional<std::int32_t> index = plain_number<std::int32_t>(cell("PARTITION"));
  if (!topic.empty() &&
      (why_invalid_topic(topic) || index < 0 || index >= scenario::limits::partitions.most)) {
    reading_->remarks.error(
        reading_->at(line),
        "this row has no topic and partition where its heading says; was it wrapped?");
    return;
  }
  ListedGroup& group = reading_->facts.groups[cell("GROUP").empty() ? asked_group_ : cell("GROUP")];
  if (!cell("CONSUMER-ID").empty()) group.members.insert(cell("CONSUMER-ID"));
  if (topic.empty()) return;
  group.topics.insert(topic);
  reading_->facts.add_used_topic(topic, reading_->at(line), *index + 1);
}

}  // namespace highwater::importer
