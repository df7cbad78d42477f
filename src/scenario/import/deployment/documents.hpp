// Files that describe a deployment. They refer to each other, so all are gathered before any is
// read.
#pragma once

#include <deque>
#include <vector>

#include "scenario/import/deployment/tree.hpp"
#include "scenario/import/file_reading.hpp"

namespace highwater::importer {

// Each `take` returns whether that is of a kind that it knows.
class Documents {
 public:
  bool take(const FileReading& reading, Tree tree);
  bool take_yaml(const FileReading& reading, std::string_view text, std::int32_t first_line);
  void take_terraform(const FileReading& reading, std::string_view text, std::int32_t first_line);
  bool take_spring(const PropertiesFile& file);
  // The variables beside a compose file.
  bool take_dotenv(const std::string& file, std::string_view bytes);

  void read(const FileReading& reading) const;

 private:
  std::deque<Tree> trees_;
  std::vector<Node> kubernetes_;
  std::vector<Node> compose_;
  std::vector<Node> charts_;
  std::vector<Node> terraform_;
  std::vector<PropertiesFile> spring_;
  Variables dotenv_;
};

}  // namespace highwater::importer
