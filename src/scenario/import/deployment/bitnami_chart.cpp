// The values of Bitnami's Helm chart. Up to version 23 it had one pool of servers, and a value for
// each setting. Since then it has a pool of controllers, which are brokers too, and one of brokers.
#include <fmt/format.h>

#include <algorithm>

#include "kafka/config/catalogue.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/import/deployment/container.hpp"
#include "scenario/import/deployment/readers.hpp"
#include "scenario/import/foreign.hpp"
#include "scenario/import/readers.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {
namespace {

constexpr std::string_view values_that_are_settings =
    "defaultReplicationFactor offsetsTopicReplicationFactor numPartitions autoCreateTopicsEnable "
    "logFlushIntervalMessages logFlushIntervalMs logRetentionBytes logRetentionHours "
    "logSegmentBytes maxMessageBytes numIoThreads numNetworkThreads "
    "logRetentionCheckIntervalMs zookeeperConnectionTimeoutMs numRecoveryThreadsPerDataDir";

constexpr std::string_view values_that_add_settings =
    "extraConfig extraConfigYaml overrideConfiguration";

bool has_any(const Node& values, std::string_view names) {
  return std::ranges::any_of(
      split(names, " "), [&](std::string_view name) { return static_cast<bool>(values[name]); });
}

bool is_charts(const Node& values) {
  const std::string repository = values["image"]["repository"].text();
  if (!repository.empty()) return mentions(repository, "bitnami") && repository.ends_with("/kafka");
  return has_any(values,
                 "kraft provisioning defaultReplicationFactor offsetsTopicReplicationFactor "
                 "overrideConfiguration autoCreateTopicsEnable") ||
         values["listeners"]["client"]["protocol"] || values["auth"]["clientProtocol"] ||
         (values["controller"]["replicaCount"] &&
          has_any(values, "broker listeners extraConfig")) ||
         values["broker"]["replicaCount"] || (values["replicaCount"] && values["zookeeper"]);
}

// Helm passes over values that its chart lacks, so many files for the new one keep some of the old.
bool is_for_old_chart(const Node& values) {
  const bool has_new_values = has_any(values, "controller broker sasl") ||
                              has_any(values, values_that_add_settings) ||
                              values["listeners"]["client"];
  return !has_new_values && (values["replicaCount"] || values["auth"]["clientProtocol"] ||
                             has_any(values, values_that_are_settings));
}

bool names_setting(std::string_view key) {
  return key != "interBrokerProtocolVersion" && modelled_key(Scope::server, dotted(key)) != nullptr;
}

// Helm passes over these without a word, and their author may believe that they count.
void warn_of_stray_values(const Node& owner, Remarks& remarks) {
  for (const Node& value : owner.items()) {
    const std::string& key = value.key();
    if (value.is_empty() || key == "config" || is_listed(key, values_that_add_settings) ||
        is_listed(key, values_that_are_settings) || key == "provisioning")
      continue;
    if (is_listed(key, "controller broker")) {
      warn_of_stray_values(value, remarks);
    } else if (is_listed(key, "topics replicas kafka") || names_setting(key) ||
               std::ranges::any_of(value.items(), names_setting, &Node::key)) {
      remarks.warn(value.where(),
                   fmt::format("{} is left out: Bitnami's chart has no such value", key));
    }
  }
}

// As text, or as a mapping.
Settings settings_of_value(const FileReading& reading, const Node& value) {
  if (has_template_lines(value.text()))
    reading.refuse(value.where(), "these settings are a template", "the server's log");
  return value.is_scalar() ? properties_in(value.text(), value.where()) : value.flattened();
}

class ChartReader {
 public:
  ChartReader(const FileReading& reading, const Node& values)
      : reading_(&reading), values_(values), is_old_(is_for_old_chart(values)) {}

  void read() const {
    remark_on_version();
    const std::optional<Release> release = release_in_tag(values_["image"]["tag"].text(), false);
    const bool is_kraft = (release && !has_mode(*release, Mode::zookeeper)) || asks_for_kraft();
    reading_->facts.mode = is_kraft ? Mode::kraft : Mode::zookeeper;
    const Deployment deployment = deployment_in(is_kraft);
    reading_->deploy(deployment);
    add_pool(values_[deployment.voting_brokers > 0 ? "controller" : "broker"], "");
    if (deployment.controllers > 0) add_pool(values_["controller"], "controller");
    if (deployment.voting_brokers > 0 && deployment.brokers > deployment.voting_brokers &&
        !pools_agree())
      reading_->refuse(values_["broker"].where(),
                       "its two pools of brokers have different settings", give_cluster_files);
    reading_->facts.newest_in_chart = release_named(is_old_ ? "3.5" : "4.0");
    if (release)
      reading_->state_release({"image.tag", name_of(*release), values_["image"].where()});
    read_provisioning(values_["provisioning"]);
  }

 private:
  [[nodiscard]] bool asks_for_kraft() const {
    if (values_["kraft"]["enabled"]) return values_["kraft"]["enabled"].is("true");
    if (values_["zookeeper"]["enabled"].is("true") ||
        !values_["externalZookeeper"]["servers"].is_empty())
      return false;
    if (!is_old_ || values_["zookeeper"]["enabled"].is("false")) return true;
    reading_->remarks.assumed(
        "ZooKeeper, the chart's default before version 22; --mode changes that");
    return false;
  }

  void remark_on_version() const {
    if (is_old_) {
      reading_->remarks.assumed(
          "the chart is older than version 24, as its values suggest. A later one ignores "
          "replicaCount, and starts three servers");
      return;
    }
    for (const Node& value : values_.items()) {
      if (value.key() == "replicaCount" || is_listed(value.key(), values_that_are_settings))
        reading_->remarks.warn(
            value.where(),
            fmt::format("the chart ignores {} from version 24, which its other values are for",
                        value.key()));
    }
  }

  [[nodiscard]] bool pools_agree() const {
    const auto own_settings_of = [this](const Node& pool) {
      Config config;
      for (const Node& value : pool.items()) {
        if (value.key() != "config" && !is_listed(value.key(), values_that_add_settings)) continue;
        for (const Setting& each : settings_of_value(*reading_, value))
          config.push_back({each.key, each.value});
      }
      return config;
    };
    return std::ranges::is_permutation(own_settings_of(values_["broker"]),
                                       own_settings_of(values_["controller"]));
  }

  [[nodiscard]] std::int32_t count_of(std::string_view pool, std::int32_t otherwise) const {
    const Node owner = pool.empty() ? values_ : values_[pool];
    const std::string name = fmt::format("{}{}replicaCount", pool, pool.empty() ? "" : ".");
    if (!owner["replicaCount"] && otherwise > 0)
      reading_->remarks.assumed(fmt::format("{} is {}, the chart's default", name, otherwise));
    return reading_
        ->count_in(owner["replicaCount"].setting(name), 0, scenario::limits::brokers.most)
        .value_or(otherwise);
  }

  [[nodiscard]] Deployment deployment_in(bool is_kraft) const {
    const std::int32_t first_pool = is_old_ ? count_of("", 1) : count_of("controller", 3);
    const std::int32_t voters = is_kraft ? first_pool : 0;
    const bool is_dedicated = values_["controller"]["controllerOnly"].is("true");
    const std::int32_t others = is_old_ ? first_pool - voters : count_of("broker", 0);
    const bool has_own_zookeeper = !is_kraft && !values_["zookeeper"]["enabled"].is("false");
    const Deployment deployment{
        .where = values_.where(),
        .brokers = others + (is_dedicated ? 0 : voters),
        .voting_brokers = is_dedicated ? 0 : voters,
        .controllers = is_dedicated ? voters : 0,
        .zookeepers = has_own_zookeeper ? count_of("zookeeper", 1) : 0,
        .first_broker = BrokerId{is_old_ || (voters > 0 && !is_dedicated) ? 0 : 100},
        .first_controller = BrokerId{0}};
    if (deployment.brokers == 0)
      reading_->remarks.error(
          values_.where(),
          is_kraft || is_old_
              ? "these values start no broker"
              : "these values ask for ZooKeeper, but broker.replicaCount gives it no broker");
    return deployment;
  }

  [[nodiscard]] Settings settings_in_values() const {
    Settings settings;
    if (is_old_) settings = joined_settings("offsets.topic.replication.factor=1", values_.where());
    for (const std::string_view name : split(is_old_ ? values_that_are_settings : "", " ")) {
      if (!values_[name]) continue;
      Setting& setting = settings.emplace_back(
          values_[name].setting(name == "maxMessageBytes" ? "message.max.bytes" : dotted(name)));
      std::erase(setting.value, '_');  // which keeps Helm from writing 1e+09
    }
    return settings;
  }

  void add_pool(const Node& pool, const char* role) const {
    const Node whole = pool["config"].is_empty() ? values_["config"] : pool["config"];
    PropertiesFile file{values_.where(), whole.is_empty() ? settings_in_values()
                                                          : settings_of_value(*reading_, whole)};
    if (const Node kept = (is_old_ ? values_ : pool)["persistence"]["enabled"]; kept.is("false"))
      warn_of_ephemeral_storage(kept, reading_->remarks);
    Settings environment;
    for (const Node& owner : {values_, pool}) {
      for (const char* key : {"existingConfigmap", "extraEnvVarsCM", "existingSecretConfig"}) {
        if (!owner[key].is_empty())
          reading_->refuse(owner[key].where(), fmt::format("the settings are in its {}", key),
                           give_cluster_files);
      }
      for (const std::string_view key : split(values_that_add_settings, " "))
        append(file.settings, settings_of_value(*reading_, owner[key]));
      for (const Node& variable : owner["extraEnvVars"].items()) {
        const std::string name = variable["name"].text();
        environment.push_back({name,
                               variable["valueFrom"] ? "${" + name + "}" : variable["value"].text(),
                               variable.where()});
      }
    }
    add_variables(environment, file.settings);
    std::erase_if(file.settings, [](const Setting& each) {
      return is_listed(each.key, "node.id broker.id process.roles");
    });
    file.settings.push_back({"process.roles", role, values_.where()});
    reading_->facts.servers.push_back(std::move(file));
  }

  // From version 24 the chart writes a server.properties, beside which an image may ignore these.
  void add_variables(const Settings& environment, Settings& settings) const {
    for (Setting& each : bitnami_settings_in(environment, reading_->remarks)) {
      if (!is_old_ && is_deciding(each.key))
        reading_->refuse(each.where,
                         fmt::format("the chart may ignore {} in extraEnvVars", each.key),
                         "the server's log");
      settings.push_back(std::move(each));
    }
  }

  void read_provisioning(const Node& provisioning) const {
    if (!provisioning["enabled"].is("true")) {
      if (!provisioning["topics"].is_empty())
        reading_->remarks.ignored(provisioning.where(),
                                  "its topics, since provisioning is not enabled");
      return;
    }
    for (const Node& topic : provisioning["topics"].items()) {
      const auto size = [&](const char* own, const char* common) {
        const Node given = topic[own] ? topic[own] : provisioning[common];
        return given ? given.setting(own) : Setting{own, "1"};
      };
      reading_->declare({topic["name"].setting("name"), size("partitions", "numPartitions"),
                         size("replicationFactor", "replicationFactor"),
                         topic["config"].flattened()});
    }
  }

  const FileReading* reading_;
  Node values_;
  bool is_old_;
};

}  // namespace

Node chart_values_in(const Node& top) {
  if (is_charts(top)) return top;
  return top[is_charts(top["kafka"]) ? "kafka" : ""];
}

void read_chart_values(const FileReading& reading, const Node& top) {
  const Node values = chart_values_in(top);
  if (!is_charts(top) && top["zookeeper"])
    reading.remarks.warn(
        top["zookeeper"].where(),
        "zookeeper is left out: beside kafka, and not beneath it, it is another chart's");
  warn_of_stray_values(values, reading.remarks);
  ChartReader{reading, values}.read();
}

}  // namespace highwater::importer
