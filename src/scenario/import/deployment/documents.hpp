// Files that describe a deployment. They refer to each other, so all are gathered before any is
// read.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "scenario/import/deployment/tree.hpp"
#include "scenario/import/file_reading.hpp"

namespace highwater::importer {

inline constexpr std::string_view strimzi_cluster_kinds = "Kafka KafkaNodePool KafkaTopic";

// Each `take` returns whether that is of a kind that it knows.
class Documents {
 public:
  bool take(const FileReading& reading, Tree tree);
  bool take_yaml(const FileReading& reading, std::string_view text, std::int32_t first_line);
  void take_terraform(const FileReading& reading, std::string_view text, std::int32_t first_line);
  bool take_spring(const PropertiesFile& file);
  bool take_mirror_maker(const PropertiesFile& file);
  // The variables beside a compose file.
  bool take_dotenv(const std::string& file, std::string_view bytes);

  // All but MirrorMaker's files, which say what clusters there are.
  void read(const FileReading& reading) const;

  [[nodiscard]] const std::vector<PropertiesFile>& mirror_makers() const { return mirror_makers_; }
  // `kinds` has blanks between them.
  [[nodiscard]] std::vector<Node> strimzis(std::string_view kinds) const;
  // One file may hold the resources of several clusters, so they are sorted one by one.
  void replace_strimzi_clusters(std::span<const Node> resources);

 private:
  std::deque<Tree> trees_;
  std::vector<Node> kubernetes_;
  std::vector<Node> compose_;
  std::vector<Node> charts_;
  std::vector<Node> terraform_;
  std::vector<PropertiesFile> spring_;
  std::vector<PropertiesFile> mirror_makers_;
  Variables dotenv_;
};

}  // namespace highwater::importer
