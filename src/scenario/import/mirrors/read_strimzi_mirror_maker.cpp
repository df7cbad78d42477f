// Strimzi's KafkaMirrorMaker2, by the rules of its KafkaMirrorMaker2Connectors. In v1beta2 it has a
// list of clusters; in v1 it has a target, and each mirror has its source.
#include <fmt/format.h>

#include <algorithm>

#include "base/words.hpp"
#include "kafka/config/mirror_settings.hpp"
#include "scenario/import/foreign.hpp"
#include "scenario/import/mirrors/mirror_facts.hpp"

namespace highwater::importer {
namespace {

// These beat a connector's config, and the later the earlier.
constexpr auto pattern_fields = std::to_array<Named<std::string_view>>({
    {"topicsPattern", "topics"},
    {"topicsBlacklistPattern", "topics.exclude"},
    {"topicsExcludePattern", "topics.exclude"},
    {"groupsPattern", "groups"},
    {"groupsBlacklistPattern", "groups.exclude"},
    {"groupsExcludePattern", "groups.exclude"},
});

// The checkpoint connector has its own values of these.
constexpr std::string_view keys_that_must_agree =
    "replication.policy.class replication.policy.separator offset-syncs.topic.location";

bool is_running(const Node& connector) {
  return connector && !connector["pause"].is("true") && !connector["state"].is("paused") &&
         !connector["state"].is("stopped");
}

std::string value_or_default(const Settings& settings, std::string_view name) {
  const MirrorKey& key = *mirror_key(name);
  const Setting* given = setting_in(settings, name);
  if (given == nullptr) return std::string{key.default_value};
  return canonical_value(key, given->value).value.value_or(given->value);
}

class MirrorMakerResource {
 public:
  MirrorMakerResource(const Node& resource, MirrorFacts& facts)
      : spec_(resource["spec"]), home_(resource["metadata"]["namespace"].text()), facts_(&facts) {}

  void read(const Where& where) {
    if (!spec_["mirrors"].is_list() || spec_["mirrors"].is_empty()) {
      facts_->remarks().error(where, "this KafkaMirrorMaker2 has no list under spec.mirrors");
    } else if (spec_["replicas"].is("0")) {
      facts_->remarks().warn(spec_["replicas"].where(),
                             "this MirrorMaker has no replicas, so it is left out");
    } else {
      for (const Node& mirror : spec_["mirrors"].items()) read_mirror(mirror);
    }
  }

 private:
  // `own` is the cluster itself, as in v1; or else `alias` names one of the list.
  [[nodiscard]] Node cluster_of(const Node& own, const Node& alias) const {
    if (own) return own;
    for (const Node& each : spec_["clusters"].items()) {
      if (alias && each["alias"].text() == alias.text()) return each;
    }
    return own;
  }

  std::optional<std::string> add_cluster(const Node& cluster, const Node& mirror,
                                         std::string_view role) {
    if (!cluster["alias"]) {
      facts_->remarks().error(
          mirror.where(), fmt::format("this mirror's {0} is unknown: it needs a {0}Cluster that "
                                      "is an alias in spec.clusters, or as in v1 a {0} with an "
                                      "alias",
                                      role));
      return std::nullopt;
    }
    const Setting alias = facts_->filled_in(cluster["alias"].setting("alias"));
    if (!facts_->add_cluster(alias, cluster["bootstrapServers"].setting("bootstrapServers"), home_))
      return std::nullopt;
    return alias.value;
  }

  void read_mirror(const Node& mirror) {
    const Node target = cluster_of(spec_["target"], mirror["targetCluster"]);
    const auto from =
        add_cluster(cluster_of(mirror["source"], mirror["sourceCluster"]), mirror, "source");
    const auto to = add_cluster(target, mirror, "target");
    if (!from || !to) return;
    if (!is_running(mirror["sourceConnector"])) {
      facts_->remarks().warn(mirror.where(),
                             "this mirror has no sourceConnector that runs, so it is left out");
      return;
    }
    const Node connect = cluster_of(spec_["target"], spec_["connectCluster"]);
    if (!connect || connect["bootstrapServers"].text() != target["bootstrapServers"].text()) {
      facts_->remarks().error(mirror.where(),
                              "spec.connectCluster must be this mirror's targetCluster, since "
                              "Connect writes the copies to its own cluster");
      return;
    }
    MirrorFlow flow{mirror.where(), *from, *to};
    if (spec_["version"]) flow.release = facts_->filled_in(spec_["version"].setting("version"));
    add_worker(connect["config"].flattened(), flow.settings);
    add_connectors(mirror, flow.settings);
    for (const auto& [field, key] : pattern_fields) {
      if (mirror[field]) flow.settings.push_back(mirror[field].setting(std::string{key}));
    }
    facts_->add_flow(std::move(flow));
  }

  void add_worker(const Settings& config, Settings& heeded) const {
    for (const Setting& each : config) {
      if (part_that_reads(each.key) == MirrorPart::worker) {
        heeded.push_back(each);
      } else if (!each.key.starts_with("producer.")) {
        remark_on_unheeded(each, "a cluster's");
      }
    }
    append_as(heeded, "producer.override.", settings_under(config, "producer."));
  }

  void add_connectors(const Node& mirror, Settings& heeded) const {
    const Node source = mirror["sourceConnector"];
    const Settings config = source["config"].flattened();
    add_connector(source, MirrorPart::source, heeded);
    if (source["tasksMax"]) heeded.push_back(source["tasksMax"].setting("tasks.max"));
    append_as(heeded, "consumer.", settings_under(config, "consumer."));
    append_as(heeded, "consumer.", settings_under(config, "source.consumer."));
    append_as(heeded, "producer.override.", settings_under(config, "producer.override."));

    const Node checkpoints = mirror["checkpointConnector"];
    add_connector(checkpoints, MirrorPart::checkpoints, heeded);
    if (!is_running(checkpoints) || !agrees(checkpoints, config))
      heeded.push_back({"emit.checkpoints.enabled", "false", mirror.where()});
    const Node heartbeats = mirror["heartbeatConnector"];
    add_connector(heartbeats, MirrorPart::heartbeats, heeded);
    if (!is_running(heartbeats))
      heeded.push_back({"emit.heartbeats.enabled", "false", mirror.where()});
  }

  // Each connector heeds only its own keys.
  void add_connector(const Node& connector, MirrorPart part, Settings& heeded) const {
    for (const Setting& each : connector["config"].flattened()) {
      const bool is_clients = is_listed(each.key, "consumer. source.consumer. producer.override.");
      if (part_that_reads(each.key) == part) {
        heeded.push_back(each);
      } else if (part == MirrorPart::checkpoints && is_listed(each.key, "topics topics.")) {
        facts_->remarks().warn(each.where, "the checkpointConnector's own " + each.key +
                                               " is left out: it takes the offsets of every "
                                               "topic that is copied");
      } else if (!is_clients && !is_listed(each.key, keys_that_must_agree)) {
        remark_on_unheeded(each, "this connector's");
      }
    }
  }

  // Otherwise it finds no syncs, or translates to topics that do not exist.
  [[nodiscard]] bool agrees(const Node& checkpoints, const Settings& source) const {
    const Settings own = checkpoints["config"].flattened();
    const std::vector<std::string_view> names = split(keys_that_must_agree, " ");
    const auto differing = std::ranges::find_if(names, [&](std::string_view key) {
      return value_or_default(own, key) != value_or_default(source, key);
    });
    if (differing == names.end()) return true;
    facts_->remarks().warn(checkpoints.where(),
                           fmt::format("{} differs from the sourceConnector's, so this connector "
                                       "is taken to give no group its offsets",
                                       *differing));
    return false;
  }

  void remark_on_unheeded(const Setting& setting, std::string_view whose) const {
    if (part_that_reads(setting.key) == MirrorPart::none && !is_mirror_clients_key(setting.key)) {
      facts_->set_aside(setting.key, setting.where);
      return;
    }
    facts_->remarks().warn(
        setting.where,
        fmt::format("{} has no effect on the copying in {} config", setting.key, whose));
  }

  Node spec_;
  std::string home_;
  MirrorFacts* facts_;
};

}  // namespace

void read_strimzi_mirror_maker(const Node& resource, MirrorFacts& facts) {
  MirrorMakerResource{resource, facts}.read(resource.where());
}

}  // namespace highwater::importer
