// kafka-topics.sh --describe. It is read by label, since tabs rarely survive a paste.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>

#include "base/words.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/import/readers.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {
namespace {

constexpr std::string_view topic_label = "Topic:";
constexpr std::string_view configs_label = "Configs:";
constexpr auto kafkas_labels = std::to_array<std::string_view>(
    {"Topic", "TopicId", "PartitionCount", "ReplicationFactor", "Partition", "Leader", "Replicas",
     "Isr", "Adding Replicas", "Removing Replicas", "Elr", "LastKnownElr", "MarkedForDeletion"});

// "Leader:" or "Leader:1", but not "10.0.0.1:9092".
std::optional<std::string_view> label_of(std::string_view word) {
  const std::string_view label = word.substr(0, word.find(':'));
  const auto is_letter = [](unsigned char letter) { return std::isalpha(letter) != 0; };
  if (label.empty() || label.size() == word.size() || !std::ranges::all_of(label, is_letter))
    return std::nullopt;
  return label;
}

using Columns = std::map<std::string, std::string, std::less<>>;

// The words of one value are joined by a space, so that a stray one cannot pass for part of a
// number.
Columns columns_in(std::string_view text) {
  Columns columns;
  std::string* value = nullptr;
  std::string first_word;  // of a label that has two
  for (std::string_view word : split(text, " \t")) {
    if (word == "Adding" || word == "Removing") {
      first_word = std::string{word} + " ";
      continue;
    }
    if (const std::optional<std::string_view> label = label_of(word)) {
      value = &columns[std::exchange(first_word, "") + std::string{*label}];
      word.remove_prefix(label->size() + 1);
    }
    if (value != nullptr && !word.empty()) value->append(value->empty() ? "" : " ").append(word);
  }
  return columns;
}

// A topic's header, or one of its partitions.
class Described {
 public:
  Described(const FileReading& reading, Where where, std::string_view text)
      : reading_(&reading),
        where_(std::move(where)),
        text_(text),
        columns_(columns_in(text.substr(0, text.find(configs_label)))) {}

  void read() {
    const std::string name = columns_["Topic"];
    if (why_invalid_topic(name)) {
      refuse("Topic", "a topic's name");
      return;
    }
    ListedTopic& topic =
        reading_->facts.topics.try_emplace(name, ListedTopic{where_}).first->second;
    topic.is_being_deleted =
        mentions(text_, "MarkedForDeletion:") && trimmed(text_).ends_with("true");
    if (columns_.contains("PartitionCount")) {
      read_header(topic);
    } else {
      read_partition(topic);
    }
    for (const auto& [label, value] : columns_) {
      if (!contains(kafkas_labels, label)) reading_->facts.vendor_columns.insert(label);
      if (label.ends_with("Observers") && !value.empty()) topic.has_observers = true;
    }
  }

 private:
  void read_header(ListedTopic& topic) {
    topic.partition_count = number("PartitionCount", 1, scenario::limits::partitions.most);
    topic.replication_factor = number("ReplicationFactor", 1, scenario::limits::brokers.most);
    topic.partitions.erase(topic.partitions.lower_bound(topic.partition_count),
                           topic.partitions.end());
    if (!mentions(text_, "PartitionCount: ") && !mentions(text_, "PartitionCount:\t"))
      reading_->facts.add_clue("2.3", "a listing has the layout of that time");
    const std::size_t label = text_.find(configs_label);
    if (label == std::string_view::npos) {
      refuse("Configs", "");
      return;
    }
    const std::string_view configs = text_.substr(label + configs_label.size());
    topic.settings = joined_settings(configs.substr(0, configs.find("MarkedForDeletion:")), where_);
  }

  void read_partition(ListedTopic& topic) {
    const std::int32_t index = number("Partition", 0, scenario::limits::partitions.most - 1);
    ListedPartition partition{.replicas = brokers("Replicas")};
    if (partition.replicas.empty()) refuse("Replicas", "a list of broker ids");
    const bool has_leader = broker_id_in(columns_["Leader"]).has_value();
    partition.is_healthy = brokers("Isr").size() >= partition.replicas.size() && has_leader;
    if (columns_.contains("Adding Replicas")) {
      partition.adding = brokers("Adding Replicas");
      partition.removing = brokers("Removing Replicas");
    }
    topic.partitions[index] = std::move(partition);
    note_elr();
  }

  // An empty list says nothing: brokers from 3.8 give one whether or not the feature is on.
  void note_elr() {
    for (const std::string_view label : {"Elr", "LastKnownElr"}) {
      const auto column = columns_.find(label);
      if (column == columns_.end() || column->second.empty()) continue;
      if (brokers_in(column->second)) reading_->facts.lists_elr_members = true;
      if (column->second.starts_with("N/A"))
        reading_->facts.sign_against_elr =
            "a listing has Elr: N/A. That suggests ZooKeeper, or a release before 3.8";
    }
  }

  std::int32_t number(std::string_view label, std::int32_t least, std::int64_t most) {
    const auto column = columns_.find(label);
    const auto value =
        column != columns_.end() ? plain_number<std::int32_t>(column->second) : std::nullopt;
    if (value >= least && value <= most) return *value;
    refuse(label, fmt::format("a number from {} to {}", least, most));
    return least;
  }

  BrokerList brokers(std::string_view label) {
    const auto column = columns_.find(label);
    const auto list = column != columns_.end() ? brokers_in(column->second) : std::nullopt;
    if (!list) refuse(label, "a list of different broker ids");
    return list.value_or(BrokerList{});
  }

  void refuse(std::string_view label, std::string_view expected) {
    if (std::exchange(is_refused_, true)) return;
    reading_->remarks.error(
        where_, columns_.contains(label)
                    ? fmt::format(R"("{}:" is not followed by {})", label, expected)
                    : fmt::format(R"(this line has no "{}:"; was it cut off or wrapped?)", label));
  }

  const FileReading* reading_;
  Where where_;
  std::string_view text_;
  Columns columns_;
  bool is_refused_ = false;
};

}  // namespace

std::optional<BrokerList> brokers_in(std::string_view text) {
  if (text.ends_with(',') || text.starts_with(',')) return std::nullopt;
  BrokerList brokers;
  for (const std::string_view part : split(text, ",")) {
    const std::optional<BrokerId> id = broker_id_in(trimmed(part));
    if (!id || contains(brokers, *id) || std::ssize(brokers) >= scenario::limits::brokers.most)
      return std::nullopt;
    brokers.push_back(*id);
  }
  return brokers;
}

// What comes before the first label, such as a log's prefix, is passed over.
bool read_topic_line(const FileReading& reading, const Line& line) {
  std::string_view text = line.text;
  if (!mentions(text, topic_label) ||
      (!trimmed(text).starts_with(topic_label) && !mentions(text, "Partition")))
    return false;
  for (text.remove_prefix(text.find(topic_label)); !text.empty();) {
    const std::string_view entry = text.substr(0, text.find(topic_label, 1));
    Described{reading, reading.at(line), entry}.read();
    text.remove_prefix(entry.size());
  }
  return true;
}

}  // namespace highwater::importer
