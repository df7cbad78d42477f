// The blocks that AbstractConfig.logAll writes, whatever a collector has put before each line.
#include <algorithm>

#include "kafka/config/catalogue.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/import/foreign.hpp"
#include "scenario/import/readers.hpp"

namespace highwater::importer {
namespace {

// A log gives every key. One that has its default is dropped, unless it is one of these.
constexpr std::string_view always_meant =
    "node.id broker.id process.roles broker.rack zookeeper.connect controller.quorum.voters "
    "controller.quorum.bootstrap.servers transactional.id";

// "[a, b]" and "class a.B" as a properties file has them.
std::string unlogged(std::string_view value) {
  if (!value.starts_with('[') || !value.ends_with(']'))
    return std::string{value.starts_with("class ") ? value.substr(6) : value};
  std::string list;
  for (const std::string_view item : split(value.substr(1, value.size() - 2), ", ")) {
    if (item != "class") list.append(list.empty() ? "" : ",").append(item);
  }
  return list;
}

std::optional<Setting> logged_setting(const FileReading& reading, const Line& line) {
  const std::string padded = std::string{trimmed(line.text)} + " ";
  const std::size_t equals = padded.find(" = ");
  if (equals == std::string::npos || mentions(padded.substr(0, equals), " INFO "))
    return std::nullopt;
  const std::string_view before = std::string_view{padded}.substr(0, equals);
  const std::string key{before.substr(before.find_last_of(" \t|") + 1)};
  return Setting{.key = key,
                 .value = unlogged(trimmed(std::string_view{padded}.substr(equals + 3))),
                 .where = reading.at(line),
                 .is_default = !is_listed(key, always_meant)};
}

// Another process's lines may come between them, with another prefix.
PropertiesFile logged_block(const FileReading& reading, std::span<const Line> lines) {
  const auto source_of = [](const Line& line) {
    const std::size_t bar = line.text.substr(0, 80).find(" | ");
    return line.text.substr(0, bar == std::string_view::npos ? 0 : bar);
  };
  const bool has_sources = lines.size() > 1 && !source_of(lines[1]).empty();
  PropertiesFile block{reading.at(lines.front())};
  constexpr std::size_t longest = 5000;
  for (const Line& line : lines.subspan(1, std::min(lines.size() - 1, longest))) {
    if (has_sources && source_of(line) != source_of(lines.front())) continue;
    std::optional<Setting> setting = logged_setting(reading, line);
    if (!setting || mentions(line.text, "Config values:")) break;
    if (!is_listed(setting->value, "null hidden") && !setting->value.empty())
      block.settings.push_back(std::move(*setting));
  }
  return block;
}

bool say_the_same(Scope scope, const PropertiesFile& one, const PropertiesFile& other) {
  const auto modelled = [scope](const PropertiesFile& file) {
    Config config;
    for (const Setting& each : file.settings) {
      if (modelled_key(scope, each.key) != nullptr) config.push_back({each.key, each.value});
    }
    return config;
  };
  return modelled(one) == modelled(other);
}

class LogReader {
 public:
  explicit LogReader(const FileReading& reading) : reading_(&reading) {}

  void read(std::span<const Line> lines) {
    const std::string_view text = lines.front().text;
    if (mentions(text, "KafkaConfig values:")) {
      add_server(block_at(lines));
    } else if (mentions(text, "ProducerConfig values:")) {
      add_client(Scope::producer, block_at(lines), producers_);
    } else if (mentions(text, "ConsumerConfig values:")) {
      add_client(Scope::consumer, block_at(lines), consumers_);
    } else if (mentions(text, "Kafka version")) {
      note_version(lines.front());
    } else if (mentions(text, "groupId=") && mentions(text, "Subscribed to topic(s): ")) {
      note_subscription(lines.front());
    } else if (mentions(text, "PartitionCount:") || mentions(text, "\tIsr: ")) {
      read_topic_line(*reading_, lines.front());
    }
  }

  bool finish() && {
    ClusterFacts& facts = reading_->facts;
    if (version_ && !servers_.empty()) reading_->state_release(*version_);
    for (auto& [id, server] : servers_) facts.servers.push_back(std::move(server));
    const ClientBuild build{.version = version_ ? std::optional{version_->value} : std::nullopt};
    for (const PropertiesFile& each : producers_) facts.producers.push_back({each, build});
    for (const PropertiesFile& each : consumers_) facts.consumers.push_back({each, build});
    return servers_.size() + producers_.size() + consumers_.size() > 0;
  }

 private:
  [[nodiscard]] PropertiesFile block_at(std::span<const Line> lines) const {
    PropertiesFile block = logged_block(*reading_, lines);
    if (block.settings.empty())
      reading_->refuse(block.where, "no settings follow on lines of their own",
                       "the log as plain text");
    return block;
  }

  // A server logs them again at each start, and when they are altered.
  void add_server(PropertiesFile block) {
    std::erase_if(block.settings, [](const Setting& each) {
      return is_listed(each.key, "node.id broker.id") && each.value == "-1";
    });
    const Setting* id = setting_in(block.settings, "node.id");
    if (id == nullptr) id = setting_in(block.settings, "broker.id");
    const std::string name = id != nullptr ? id->value : "";
    servers_[name] = std::move(block);
  }

  static void add_client(Scope scope, PropertiesFile block, std::vector<PropertiesFile>& known) {
    if (std::ranges::none_of(known,
                             [&](const auto& each) { return say_the_same(scope, each, block); }))
      known.push_back(std::move(block));
  }

  void note_version(const Line& line) {
    const std::vector<std::string_view> words =
        split(line.text.substr(line.text.find("Kafka version")), " :");
    if (const auto release = words.size() > 2 ? release_in_tag(words[2], false) : std::nullopt)
      version_ = {"the release", name_of(*release), reading_->at(line)};
  }

  void note_subscription(const Line& line) {
    const std::string_view after_id = line.text.substr(line.text.find("groupId=") + 8);
    ListedGroup& group =
        reading_->facts.groups[std::string{after_id.substr(0, after_id.find(']'))}];
    const std::string_view list = line.text.substr(line.text.find("topic(s): ") + 10);
    for (const std::string_view topic : split(list.substr(0, list.find(" (")), ", ")) {
      if (why_invalid_topic(topic)) continue;
      group.topics.emplace(topic);
      reading_->facts.add_used_topic(std::string{topic}, reading_->at(line));
    }
  }

  const FileReading* reading_;
  std::map<std::string, PropertiesFile> servers_;
  std::vector<PropertiesFile> producers_;
  std::vector<PropertiesFile> consumers_;
  std::optional<Setting> version_;
};

}  // namespace

bool read_log(const FileReading& reading, std::span<const Line> lines) {
  LogReader reader{reading};
  for (; !lines.empty(); lines = lines.subspan(1)) reader.read(lines);
  return std::move(reader).finish();
}

}  // namespace highwater::importer
