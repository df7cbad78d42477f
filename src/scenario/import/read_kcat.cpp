// kcat -L, as text. It has no settings.
#include <fmt/format.h>

#include "kafka/protocol/names.hpp"
#include "scenario/import/readers.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {
namespace {

// Up to the next of the endings.
std::string_view text_after(std::string_view text, std::string_view label,
                            std::string_view endings) {
  if (!mentions(text, label)) return {};
  text.remove_prefix(text.find(label) + label.size());
  return text.substr(0, text.find_first_of(endings));
}

}  // namespace

bool KcatReader::read(const Line& line) {
  const std::string_view text = trimmed(line.text);
  const bool is_topic = text.starts_with("topic \"") && mentions(text, " partitions:");
  const bool is_broker = text.starts_with("broker ") && mentions(text, " at ");
  if (!has_begun_ && (text.starts_with("Metadata for ") || is_topic || is_broker)) {
    has_begun_ = true;
    reading_->remarks.assumed(kcat_lacks_settings);
  }
  if (is_topic) {
    read_topic(line);
  } else if (text.starts_with("partition ") && mentions(text, " leader ")) {
    read_partition(line);
  } else if (const auto id = broker_id_in(text_after(text, "broker ", " ")); id && is_broker) {
    reading_->facts.brokers.insert(*id);
  } else if (has_begun_ && text.ends_with(" topics:")) {
    end_listing();
    heading_ = reading_->at(line);
    topics_to_come_ = plain_number<std::int32_t>(text.substr(0, text.find(' '))).value_or(0);
  } else {
    return has_begun_ && (text.starts_with("Metadata for ") || text.ends_with(" brokers:"));
  }
  return true;
}

void KcatReader::end_listing() {
  if (topics_to_come_ > 0)
    reading_->remarks.warn(
        heading_,
        fmt::format("the listing lacks {} of these, which are left out", topics_to_come_));
}

// One that does not exist has no partitions.
void KcatReader::read_topic(const Line& line) {
  const std::string name{text_after(line.text, "topic \"", "\"")};
  const auto count = plain_number<std::int32_t>(text_after(line.text, "\" with ", " "));
  topic_ = nullptr;
  --topics_to_come_;
  if (why_invalid_topic(name) || count < 0 || count > scenario::limits::partitions.most) {
    reading_->remarks.error(reading_->at(line),
                            "this is no topic's name with a number of partitions");
  } else if (count > 0) {
    topic_ =
        &reading_->facts.topics.try_emplace(name, ListedTopic{reading_->at(line)}).first->second;
    topic_->partition_count = *count;
  }
}

void KcatReader::read_partition(const Line& line) {
  const auto list_after = [&](std::string_view label) {
    std::string_view list = text_after(line.text, label, " ");
    if (list.ends_with(',')) list.remove_suffix(1);
    return brokers_in(list).value_or(BrokerList{});
  };
  const auto index = plain_number<std::int32_t>(text_after(line.text, "partition ", ","));
  const BrokerList replicas = list_after("replicas: ");
  if (topic_ == nullptr || index < 0 || index >= topic_->partition_count || replicas.empty() ||
      !mentions(line.text, "isrs:")) {
    reading_->remarks.error(reading_->at(line),
                            "this is no partition of the topic above; was it cut off or wrapped?");
    return;
  }
  topic_->partitions[*index] = {.replicas = replicas,
                                .is_healthy = list_after("isrs: ").size() >= replicas.size() &&
                                              !mentions(line.text, "leader -1")};
}

}  // namespace highwater::importer
