#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "scenario/import/import.hpp"
#include "scenario/settings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/source.hpp"

namespace highwater::test {

struct Import {
  explicit Import(const std::vector<std::string>& texts, const importer::Options& options = {},
                  const std::vector<std::string>& names = {}) {
    std::vector<scenario::Source> sources;
    sources.reserve(texts.size());
    for (const std::string& text : texts) {
      const std::size_t index = sources.size();
      sources.push_back(
          {index < names.size() ? names[index] : "file" + std::to_string(index + 1), text});
    }
    const importer::Imported imported = importer::import_cluster(sources, options);
    for (const importer::Remark& remark : imported.remarks) said += to_text(remark) + "\n";
    json = imported.scenario.value_or("");
    if (imported.scenario) read = scenario::read(json, "imported").scenario;
  }

  [[nodiscard]] const scenario::Scenario& made() const {
    INFO(said);
    REQUIRE(read.has_value());
    return *read;
  }

  [[nodiscard]] const scenario::Topic& topic(const std::string& name) const {
    const auto found = std::ranges::find(made().topics, name, &scenario::Topic::name);
    REQUIRE(found != made().topics.end());
    return *found;
  }

  // "1,2 2,3"
  [[nodiscard]] std::string replicas(const std::string& name) const {
    std::string text;
    for (const BrokerList& list : std::get<Assignment>(topic(name).layout))
      text += (text.empty() ? "" : " ") + ids(list);
    return text;
  }

  static std::string ids(const BrokerList& list) {
    std::string text;
    for (const BrokerId id : list) text += (text.empty() ? "" : ",") + std::to_string(raw(id));
    return text;
  }

  // "1=a 2=b 3"
  static std::string servers(const std::vector<scenario::Server>& list) {
    std::string text;
    for (const scenario::Server& each : list)
      text += (text.empty() ? "" : " ") + std::to_string(raw(each.id)) +
              (each.rack ? "=" + *each.rack : "");
    return text;
  }

  // "4.4 kraft, 3+3": its brokers, and its dedicated voters.
  [[nodiscard]] std::string shape() const {
    const scenario::Cluster& cluster = made().cluster;
    return name_of(made().kafka) + " " + std::string{name_in(mode_names, cluster.mode)} + ", " +
           std::to_string(cluster.brokers.size()) + "+" +
           std::to_string(cluster.dedicated().size());
  }

  // "8x2 min.insync.replicas=1"
  [[nodiscard]] std::string outline(const std::string& name) const {
    const auto& assignment = std::get<Assignment>(topic(name).layout);
    return std::to_string(assignment.size()) + "x" + std::to_string(assignment.at(0).size()) +
           entries(topic(name).config);
  }

  // Each has a blank before it.
  static std::string entries(const Config& config) {
    std::string text;
    for (const auto& [key, value] : config) text.append(" ").append(key).append("=").append(value);
    return text;
  }

  [[nodiscard]] std::string brokers_have(const std::string& key) const {
    return std::string{scenario::value_in(made().cluster.config, key).value_or("nothing")};
  }

  void says(const std::string& part) const {
    INFO(said);
    INFO("expected: " + part);
    CHECK(said.find(part) != std::string::npos);
  }

  void never_shows(const std::string& part) const {
    INFO(said + json);
    INFO("unwanted: " + part);
    CHECK((said + json).find(part) == std::string::npos);
  }

  void is_refused(const std::string& part) const {
    CHECK(json.empty());
    says(part);
  }

  std::string said;
  std::string json;
  std::optional<scenario::Scenario> read;
};

inline Import import_of(const std::string& text, const importer::Options& options = {}) {
  return Import{std::vector{text}, options};
}

inline std::string kept_input(const std::string& name) {
  return scenario::file_source(in_source("tests/inputs/import/" + name)).value.value().bytes;
}

inline std::string orders_listing(const std::string& configs = "min.insync.replicas=2") {
  return "Topic: orders\tTopicId: AAAAAAAAAAAAAAAAAAAAAg\tPartitionCount: 2\tReplicationFactor: "
         "3\tConfigs: " +
         configs +
         "\n\tTopic: orders\tPartition: 0\tLeader: 3\tReplicas: 3,1,2\tIsr: 3,1,2\tElr: "
         "\tLastKnownElr: \n"
         "\tTopic: orders\tPartition: 1\tLeader: 1\tReplicas: 1,2,4\tIsr: 1,2,4\tElr: "
         "\tLastKnownElr: \n";
}

}  // namespace highwater::test
