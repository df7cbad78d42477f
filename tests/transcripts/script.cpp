#include "tests/transcripts/script.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/support/play.hpp"

namespace highwater::test {
namespace {

constexpr std::string_view dashes = "----";

// `mirror` is short for a second cluster, a mirror to it with those fields, and a group to follow.
void add_mirror(nlohmann::json& json) {
  json.update(nlohmann::json::parse(R"({"clusters": [{"name": "east"},
      {"name": "west", "config": {"offsets.topic.num.partitions": 1}}],
    "consumers": [{"name": "c", "topic": "t", "config": {"group.id": "g",
      "auto.offset.reset": "earliest", "auto.commit.interval.ms": 1000}}],
    "mirrors": [{"name": "mm2", "from": "east", "to": "west", "config": {
      "sync.group.offsets.enabled": true, "sync.group.offsets.interval.seconds": 5,
      "emit.checkpoints.interval.seconds": 4, "refresh.groups.interval.seconds": 4,
      "emit.heartbeats.enabled": false}}]})"));
  json["mirrors"][0].merge_patch(json["mirror"]);
  json.erase("mirror");
}

scenario::Scenario on_usual_cluster(const std::string& changes) {
  auto json = nlohmann::json::parse(R"({"duration": "30s",
    "topics": [{"name": "t", "assignment": [[1, 2, 3]]}],
    "producers": [{"name": "p", "topic": "t", "rate": 0, "config": {"acks": "all"}}]})");
  json.merge_patch(nlohmann::json::parse(changes));
  if (json.contains("mirror")) add_mirror(json);
  return parse(json.dump());
}

}  // namespace

Script read_script(const std::filesystem::path& file) {
  Script script;
  std::string json;
  std::string built_in;
  std::ifstream lines{file};
  for (std::string line; std::getline(lines, line) && line != dashes;) {
    script.head += line + "\n";
    const std::string value = line.substr(line.find(' ') + 1);
    if (line.starts_with("show: ")) {
      for (const std::string_view word : split(value, " ")) script.shown.emplace_back(word);
    } else if (line.starts_with("scenario: ")) {
      built_in = value;
    } else if (!line.starts_with('#')) {
      json += line;
    }
  }
  std::getline(lines, script.transcript, '\0');
  script.scenario = built_in.empty() ? on_usual_cluster(json) : valid(scenario::load(built_in));
  if (!built_in.empty()) script.scenario.cluster.punctual = true;
  return script;
}

void write_script(const std::filesystem::path& file, const Script& script) {
  std::ofstream{file} << script.head << dashes << '\n' << script.transcript;
}

}  // namespace highwater::test
