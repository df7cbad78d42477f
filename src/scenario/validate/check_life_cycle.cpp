// Disks, releases, features, quotas and what goes away. The cluster at time 0 must be one that
// could have been running. What Kafka would refuse later is left for the run to show.
#include <fmt/format.h>

#include "kafka/config/keys.hpp"
#include "scenario/releases.hpp"
#include "scenario/settings.hpp"
#include "scenario/validate/directory.hpp"
#include "scenario/validate/passes.hpp"

namespace highwater::scenario {

namespace {

class LifeCycleChecker {
 public:
  LifeCycleChecker(const Scenario& scenario, const Scenario& whole, const Directory& directory)
      : scenario_(&scenario), cluster_(&scenario.cluster), whole_(&whole), directory_(&directory) {}

  void check_first_server(const Server& server, const Place& place, const Place& cluster) const {
    check_mode(server.kafka, place);
    if (!has_the_mode(server.kafka)) return;
    const Release release = server.kafka.value_or(scenario_->kafka);
    if (!cluster_->uses_zookeeper()) {
      if (server.kafka) check_support(release, place / "kafka");
      return;
    }
    constexpr std::string_view key = keys::inter_broker_protocol_version;
    const std::optional<std::string_view> own = value_in(server.config, key);
    if (const auto written = own ? own : value_in(cluster_->config, key);
        !protocol_of(release, written))
      ((own ? place : cluster) / "config" / key)
          .error(fmt::format("Kafka {} refuses to start with {}={}", highwater::name_of(release),
                             key, *written));
  }

  void check_features(const Place& place) const {
    const FeatureLevels& given = cluster_->features;
    if (given == FeatureLevels{}) return;
    if (given.metadata &&
        !check_level(Feature::metadata, *given.metadata, place / "metadata.version"))
      return;
    if (given.metadata && level_named(Feature::metadata, *given.metadata) == 0) {
      (place / "metadata.version").error("must be at least 1");
      return;
    }
    check_support(oldest_release(*scenario_), place);
    const FeatureLevel needed = level_named(Feature::metadata, "4.0-IV1").value();
    if (given.eligible_leader_replicas == 1 &&
        first_features(*scenario_)[Feature::metadata] < needed)
      (place / "eligible.leader.replicas.version").error("needs metadata.version 4.0-IV1 or later");
  }

  // A segment is what its records cost.
  void check_sizes(const Place& topics) const {
    std::int64_t segments = 0;

    for (std::size_t index = 0; index < scenario_->topics.size(); ++index) {
      const Topic& topic = scenario_->topics[index];
      if (topic.size == 0) continue;
      const Place place = topics / index / "size";
      if (is_internal_topic(topic.name))
        place.not_simulated("a size of " + topic.name, "leave it out");
      refuse_among_clusters("a size", place);
      const auto* spread = std::get_if<Spread>(&topic.layout);
      if (topic.partition_count() == 0) continue;
      const std::int64_t copies = spread != nullptr
                                      ? spread->replication_factor
                                      : std::ssize(std::get<Assignment>(topic.layout).front());
      const auto own =
          plain_number<std::int64_t>(value_in(topic.config, keys::segment_bytes).value_or(""));
      const std::int64_t segment =
          own.value_or(server_number(cluster_->config, keys::log_segment_bytes));
      segments += topic.size / std::max<std::int64_t>(segment, 1000) *
                  std::min<std::int64_t>(copies, limits::brokers.most);
      if (!place.within(limits::segments, segments)) return;
    }
  }

  void check(const OneOf<FailDisk, FillDisk> auto& fault, const Place& place) const {
    if (fault.dir >= cluster_->disk.volumes)
      (place / "dir")
          .error(fmt::format(R"(must be below {}, the disk's "log_dirs": they count from 0)",
                             cluster_->disk.volumes));
  }

  void check(const OneOf<Upgrade, RollingRestart, AddBroker, AddController> auto& change,
             const Place& place) const {
    check_mode(change.kafka, place);
    constexpr std::string_view key = keys::inter_broker_protocol_version;
    if (const auto written = value_in(change.config, key);
        written && cluster_->uses_zookeeper() && !protocol_named(*written))
      (place / "config" / key).error(in_quotes(*written) + " is no version of Kafka's protocol");
    if (cluster_->uses_zookeeper() && value_in(change.config, "process.roles"))
      (place / "config" / "process.roles")
          .error("migration from ZooKeeper to KRaft is not simulated");
  }

  static void check(const SetFeature& set, const Place& place) {
    check_level(set.feature, set.level, place / "level");
  }

  static void check(const CreateTopic& create, const Place& place) {
    if (create.topic.size > 0)
      (place / "topic" / "size").error("a topic that a step creates is empty");
  }

  void check(const DeleteTopic& deletion, const Place& place) const {
    refuse_among_clusters("deleting a topic", place / "do");
    check_topic(deletion.topic, place / "topic");
  }

  void check(const DeleteRecords& /*deletion*/, const Place& place) const {
    refuse_among_clusters("deleting records", place / "do");
  }

  void check(const ResetOffsets& reset, const Place& place) const {
    directory_->check_group(reset.group, place / "group");
    check_topic(reset.topic, place / "topic");
    refuse_among_clusters("resetting offsets", place / "do");
    if (!reset.offset()) (place / "to").error(R"(must be "earliest", "latest" or an offset)");
  }

  void check(const RemoveBroker& removal, const Place& place) const {
    directory_->check_broker(raw(removal.id), place / "id");
  }

  void check(const RemoveController& removal, const Place& place) const {
    directory_->check_controller(removal.id, place / "id");
    const auto is_removed = [this](const Server& first) {
      return std::ranges::any_of(scenario_->timeline, [&](const Step& step) {
        return step.action == Action{RemoveController{first.id}};
      });
    };
    if (!cluster_->controllers.empty() && removal.id == cluster_->controllers.back().id &&
        std::ranges::all_of(cluster_->controllers, is_removed))
      place.warn(
          "every controller of time 0 is removed. Only those are in "
          "controller.quorum.bootstrap.servers, so after an election the brokers may not find the "
          "new leader");
  }

  void check(const SetQuota& quota, const Place& place) const {
    const auto is_meant = [&](const Client& client) {
      return client_id_of(client) == quota.client;
    };
    if (quota.client && std::ranges::none_of(whole_->producers, is_meant) &&
        std::ranges::none_of(whole_->consumers, is_meant) &&
        std::ranges::count(whole_->mirrors, *quota.client, &Mirror::name) == 0)
      (place / "client")
          .warn(fmt::format("no client has the client.id {}, so this throttles nothing",
                            in_quotes(*quota.client)));
  }

  static void check(const auto& /*action*/, const Place& /*place*/) {}

 private:
  [[nodiscard]] bool has_the_mode(const std::optional<Release>& release) const {
    return !release || has_mode(*release, cluster_->mode);
  }

  void check_mode(const std::optional<Release>& release, const Place& place) const {
    if (has_the_mode(release)) return;
    (place / "kafka")
        .error(fmt::format(
            "Kafka {} has no {}{}", highwater::name_of(*release), title_of(cluster_->mode),
            cluster_->uses_zookeeper() ? ", and migration from ZooKeeper to KRaft is not simulated"
                                       : ", which came with 2.8"));
  }

  void check_topic(const std::string& name, const Place& place) const {
    if (is_internal_topic(name)) {
      place.not_simulated("doing that to " + name);
    } else {
      directory_->check_known_topic(name, place);
    }
  }

  static bool check_level(Feature feature, const std::string& level, const Place& place) {
    if (level_named(feature, level)) return true;
    place.error(
        fmt::format("{} is no level of {}", in_quotes(level), name_in(feature_names, feature)));
    return false;
  }

  void check_support(const Release& release, const Place& place) const {
    const Features features = first_features(*scenario_);
    const SupportedFeatures supported = supported_by(*scenario_, release, cluster_->mode);
    for (const auto& [name, feature] : feature_names) {
      if (!supported.includes(feature, features[feature]))
        place.error(fmt::format("Kafka {} cannot run in a cluster whose {} is {}",
                                highwater::name_of(release), name,
                                name_of_level(feature, features[feature])));
    }
  }

  void refuse_among_clusters(std::string_view what, const Place& place) const {
    if (!whole_->more_clusters.empty())
      place.not_simulated(fmt::format("{} in a scenario with several clusters", what));
  }

  const Scenario* scenario_;
  const Cluster* cluster_;
  const Scenario* whole_;
  const Directory* directory_;
};

}  // namespace

void check_life_cycle(const Scenario& scenario, const Directory& directory, const Place& root) {
  const Cluster& cluster = scenario.cluster;
  const Place own = root / "cluster";
  if ((root / "kafka").is_faulty() || !has_mode(scenario.kafka, cluster.mode)) return;
  const LifeCycleChecker checker{scenario, directory.whole(), directory};
  checker.check_features(own / "features");
  for (std::size_t index = 0; index < cluster.brokers.size() && !root.gave_up(); ++index)
    checker.check_first_server(cluster.brokers[index], own / "brokers" / index, own);
  for (std::size_t index = 0; index < cluster.controllers.size() && !cluster.uses_zookeeper();
       ++index)
    checker.check_first_server(cluster.controllers[index], own / "controllers" / index, own);
  for (std::size_t index = 0; index < cluster.quotas.size(); ++index)
    checker.check(cluster.quotas[index], own / "quotas" / index);
  checker.check_sizes(root / "topics");
  for (std::size_t index = 0; index < scenario.timeline.size() && !root.gave_up(); ++index)
    std::visit([&](const auto& action) { checker.check(action, root / "timeline" / index); },
               scenario.timeline[index].action);
}

}  // namespace highwater::scenario
