// aws_msk_cluster with its aws_msk_configuration, and kafka_topic.
#include <fmt/format.h>

#include <algorithm>

#include "scenario/import/deployment/readers.hpp"
#include "scenario/import/deployment/terraform_module.hpp"
#include "scenario/import/foreign.hpp"
#include "scenario/import/readers.hpp"
#include "scenario/limits.hpp"

namespace highwater::importer {
namespace {

using Resource = TerraformModule::Resource;

constexpr std::string_view give_state = "what terraform show -json prints";

// In JSON, a block is a list of one.
Node block_in(const Node& owner, std::string_view name) {
  const Node block = owner[name];
  return block.is_list() && !block.is_empty() ? block.items().front() : block;
}

// Amazon's default configuration, which also stands beneath one's own.
Settings msk_defaults(std::int32_t zones, bool is_tiered, const Where& where) {
  return joined_settings(
      fmt::format(
          "auto.create.topics.enable=false,default.replication.factor={},min.insync.replicas={},"
          "unclean.leader.election.enable={},num.network.threads=5,num.replica.fetchers=2",
          zones == 2 ? 2 : 3, zones == 2 ? 1 : 2, !is_tiered),
      where);
}

class TerraformReader {
 public:
  TerraformReader(const FileReading& reading, std::span<const Node> files)
      : reading_(&reading), module_(reading, files) {}

  void read() const {
    for (const Resource& resource : module_.resources()) {
      const Node& values = resource.values;
      const std::string source = lower_case(values["source"].text());
      if (is_listed(resource.type, "aws_msk_cluster kafka_topic")) {
        read_known(resource);
      } else if (resource.type == "module" &&
                 (mentions(source, "msk") || mentions(source, "kafka") || values["kafka_version"] ||
                  values["replication_factor"])) {
        reading_->refuse(values.where(), "this module's resources are elsewhere", give_state);
      } else if (resource.type.ends_with("_kafka_topic") ||
                 resource.type.ends_with("_kafka_cluster") ||
                 is_listed(resource.type, "aiven_kafka aws_msk_serverless_cluster")) {
        reading_->refuse(values.where(),
                         "this is of a managed service whose brokers it does not describe",
                         give_cluster_files);
      } else if (resource.type == "aws_msk_configuration" &&
                 all_of_type("aws_msk_cluster").empty()) {
        reading_->refuse(values.where(), "a configuration has no brokers",
                         "its aws_msk_cluster too");
      }
    }
  }

 private:
  [[nodiscard]] std::vector<Resource> all_of_type(std::string_view type) const {
    std::vector<Resource> found;
    std::ranges::copy_if(module_.resources(), std::back_inserter(found),
                         [&](const Resource& each) { return each.type == type; });
    return found;
  }

  void read_known(const Resource& resource) const {
    const Node& values = resource.values;
    if (values["for_each"] ||
        (values["count"] && module_.setting(values["count"], "count").value != "1")) {
      reading_->refuse(values.where(), "for_each or count decides what this makes", give_state);
    } else if (resource.type == "kafka_topic") {
      read_topic(values);
    } else {
      read_cluster(values);
    }
  }

  void read_topic(const Node& topic) const {
    const Node config = module_.followed(topic["config"]);
    if (config.is_scalar())
      reading_->refuse(config.where(), "this config is an expression", give_state);
    Settings settings;
    for (const Setting& each : config.flattened()) settings.push_back(module_.expanded(each));
    reading_->declare(
        {module_.setting(topic["name"], "name"), module_.setting(topic["partitions"], "partitions"),
         module_.setting(topic["replication_factor"], "replication_factor"), settings});
  }

  // A broker goes into each subnet in turn, and each is in a zone of its own.
  [[nodiscard]] std::int32_t zones_of(const Node& brokers, const Where& where) const {
    const Node subnets = module_.followed(brokers["client_subnets"]);
    const bool is_countable = subnets.is_list() && subnets.items().size() > 1;
    const Setting zones{"zones", is_countable ? std::to_string(subnets.items().size()) : "${}",
                        subnets ? subnets.where() : where};
    if (!is_countable)
      reading_->remarks.warn(
          zones.where, "client_subnets is an expression, and its length is the number of zones");
    return reading_->count_in(zones, 1, 3).value_or(3);
  }

  [[nodiscard]] Settings own_settings_of(const Node& cluster) const {
    const Node link = block_in(cluster, "configuration_info");
    if (link.is_empty() && !cluster["dynamic"]["configuration_info"]) return {};
    std::vector<Resource> candidates = all_of_type("aws_msk_configuration");
    const std::string arn = link["arn"].text();
    std::erase_if(candidates, [&](const Resource& each) {
      return !arn.empty() && each.values["arn"].text() != arn &&
             !mentions(arn, "aws_msk_configuration." + each.name + ".") &&
             !mentions(arn, "aws_msk_configuration." + each.name + "[");
    });
    if (candidates.size() != 1) {
      reading_->refuse(cluster.where(), "its aws_msk_configuration is not among the files",
                       fmt::format("that too, or {}", give_state));
      return {};
    }
    const Node text = module_.followed(candidates.front().values["server_properties"]);
    Settings settings;
    for (const Setting& each : properties_in(text.text(), text.where()))
      settings.push_back(module_.expanded(each));
    if (std::ranges::any_of(settings, [](const Setting& each) {
          return mentions(each.key, "${") || mentions(each.key, "%{");
        }))
      reading_->refuse(text.where(), "these server_properties are an expression", give_state);
    return settings;
  }

  void read_cluster(const Node& cluster) const {
    const Node brokers = block_in(cluster, "broker_node_group_info");
    if (module_.setting(brokers["instance_type"], "instance_type").value.starts_with("express."))
      reading_->refuse(brokers.where(),
                       "Express brokers keep their data in a way that is not simulated",
                       "a cluster of standard ones");
    const std::int32_t zones = zones_of(brokers, cluster.where());
    Setting count = module_.setting(cluster["number_of_broker_nodes"], "number_of_broker_nodes");
    if (count.value.empty()) count = {count.key, "${}", cluster.where()};
    reading_->deploy(
        {.where = cluster.where(),
         .brokers = reading_->count_in(count, 1, scenario::limits::brokers.most).value_or(zones),
         .zones = zones});
    Setting version = module_.setting(cluster["kafka_version"], "kafka_version");
    reading_->facts.unknowns.fill_in(version);
    const bool is_tiered =
        mentions(version.value, "tiered") || cluster["storage_mode"].is("TIERED");
    if (const std::optional<Release> release = release_in_tag(version.value, false)) {
      const bool is_kraft =
          mentions(version.value, "kraft") || !has_mode(*release, Mode::zookeeper);
      reading_->facts.mode = is_kraft ? Mode::kraft : Mode::zookeeper;
      note_default(version, reading_->remarks);
      version.value = name_of(*release);
    }
    reading_->state_release(version);
    PropertiesFile file{cluster.where(), msk_defaults(zones, is_tiered, cluster.where())};
    append(file.settings, own_settings_of(cluster));
    reading_->facts.servers.push_back(std::move(file));
    reading_->remarks.assumed(
        "what its configuration leaves open has MSK's default. That allows unclean elections, "
        "unless storage is tiered");
  }

  const FileReading* reading_;
  TerraformModule module_;
};

}  // namespace

void read_terraform(const FileReading& reading, std::span<const Node> files) {
  TerraformReader{reading, files}.read();
}

}  // namespace highwater::importer
