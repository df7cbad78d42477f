// What the images of Apache, Confluent and Bitnami make of their environment.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenario/import/file_reading.hpp"

namespace highwater::importer {

struct Container {
  Where where;
  std::string image;
  Settings environment;
  std::string command;              // with its entry point and arguments
  std::vector<std::string> mounts;  // whatever names them
  std::string_view hidden_source;   // of more variables, if it has one
  bool has_kafkas_port = false;

  [[nodiscard]] bool runs_zookeeper() const;
  [[nodiscard]] bool names_ensemble() const;  // if it runs ZooKeeper
};

// The server that it runs, if any. It also reads a Connect worker, and the topics that a command
// creates.
[[nodiscard]] std::optional<PropertiesFile> read_container(const FileReading& reading,
                                                           Container container);

// Those that its command creates with kafka-topics.sh.
void read_created_topics(const FileReading& reading, const Container& container);

// Whether a template decides on some of its lines.
[[nodiscard]] bool has_template_lines(std::string_view text);

// The server's settings among those variables.
[[nodiscard]] Settings bitnami_settings_in(const Settings& environment, Remarks& remarks);

}  // namespace highwater::importer
