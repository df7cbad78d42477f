// One reader for each kind of text. Those that return false have found nothing of their kind.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/quantity.hpp"
#include "scenario/import/cluster_facts.hpp"
#include "scenario/import/passages.hpp"

namespace highwater::importer {

// The file that is being read, and where its facts go.
struct FileReading {
  const std::string& file;
  ClusterFacts& facts;
  Remarks& remarks;

  [[nodiscard]] Where at(const Line& line) const { return {file, line.number}; }
};

// A line of kafka-topics.sh --describe, or several that have run together.
bool read_topic_line(const FileReading& reading, const Line& line);

// One of the places that give a value for a key: "STATIC_BROKER_CONFIG:log.retention.hours=1".
struct Synonym {
  std::string_view source;
  Setting setting;
};

// kafka-configs.sh --describe, a line at a time.
class ConfigsReader {
 public:
  explicit ConfigsReader(const FileReading& reading) : reading_(&reading) {}

  bool read(const Line& line);

 private:
  bool read_heading(const Line& line);
  void read_entry(const Line& line);
  void begin_entity(std::string_view entity, bool lists_all, const Line& line);
  void note_dynamic_sources(std::span<const Synonym> synonyms);

  const FileReading* reading_;
  bool has_heading_ = false;
  Settings* settings_ = nullptr;  // null under the heading of something that is not simulated
  std::optional<BrokerId> broker_;
  bool is_file_ = false;  // all of a broker's settings
};

// Reassignment JSON, if the first line begins it. Returns how many lines it takes.
std::size_t read_plan(const FileReading& reading, std::span<const Line> lines, bool is_current);

[[nodiscard]] Settings properties_in(const FileReading& reading, std::span<const Line> lines);
// A server's or a client's. `hint` is a file name or a command.
bool read_properties(const FileReading& reading, const PropertiesFile& file, std::string_view hint);

// "k=v,k=v", whose values may hold commas and JSON.
[[nodiscard]] Settings joined_settings(std::string_view text, const Where& where);

[[nodiscard]] inline std::optional<BrokerId> broker_id_in(std::string_view text) {
  const std::optional<std::int32_t> number = plain_number<std::int32_t>(text);
  return number >= 0 ? std::optional{BrokerId{*number}} : std::nullopt;
}

}  // namespace highwater::importer
