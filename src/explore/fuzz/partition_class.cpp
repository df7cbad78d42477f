#include "explore/fuzz/partition_class.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "explore/fuzz/representative.hpp"
#include "kafka/config/catalogue.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/controller/broker_list.hpp"
#include "run/cluster.hpp"
#include "run/simulation.hpp"
#include "scenario/config_edits.hpp"
#include "scenario/settings.hpp"

namespace highwater::explore {
namespace {

using scenario::Scenario;

// A sum, so that the order of what it is made of does not count.
using Trait = std::uint64_t;

// Each topic of a real cluster may have limits of its own, which no run comes near.
bool is_out_of_reach(const Scenario& scenario, const ConfigEntry& entry) {
  const std::int64_t amount = plain_number<std::int64_t>(entry.value).value_or(0);
  if (entry.key == keys::retention_ms || entry.key == keys::segment_ms)
    return amount < 0 || amount >= 1h / 1ms;
  if (entry.key == keys::retention_bytes || entry.key == keys::segment_bytes)
    return amount < 0 || amount >= 50'000'000;
  return entry.key == keys::max_message_bytes && amount >= 1'000'000 &&
         std::ranges::all_of(scenario.producers,
                             [](const auto& each) { return each.record_size < 10'000; });
}

// Which group a consumer is in does not matter, but that it is in one does.
Trait trait_of(const Scenario& scenario, Scope scope, const Config& config) {
  Trait trait = 0;
  for (const auto& [key, value] : config) {
    const bool is_name = key == keys::group_id || key == keys::group_instance_id;
    if (key.find("throttled") != std::string::npos) continue;  // a reassignment's, while it lasts
    if (has_effect(scenario.kafka, scenario.cluster.mode, scope, key) &&
        !is_out_of_reach(scenario, {key, value}))
      trait += sim::fold(sim::fold(0, key), is_name ? "" : value);
  }
  return sim::scramble(trait);
}

// Its settings may be of a later release than the cluster's.
Trait trait_of(const Scenario& scenario, Scope scope, const scenario::Client& client) {
  const Scenario own{.kafka = client.build().release_on(scenario.kafka)};
  return sim::fold(sim::fold(trait_of(own, scope, client.config), name_of(client.library)),
                   client.version.value_or(""));
}

Trait trait_of_use(const Scenario& scenario, const scenario::Topic& topic) {
  std::set<Trait> clients;
  for (const scenario::Producer& each : scenario.producers) {
    if (contains(each.topics, topic.name))
      clients.insert(sim::fold(trait_of(scenario, Scope::producer, each),
                               static_cast<std::uint64_t>(each.record_size)));
  }
  for (const scenario::Consumer& each : scenario.consumers) {
    const std::uint64_t habits =
        2U * raw(commit_of(each)) + (each.processing_time > Duration{} ? 1U : 0U);
    if (contains(each.topics, topic.name))
      clients.insert(sim::fold(trait_of(scenario, Scope::consumer, each), habits));
  }
  Trait trait = sim::fold(trait_of(scenario, Scope::topic, topic.config),
                          topic.name == offsets_topic_name ? 1U : 0U);
  for (const Trait client : clients) trait = sim::fold(trait, client);
  return trait;
}

// How many replicas share each rack, what their brokers' own files say, and how many voters go with
// each of them or with its rack.
Trait trait_of_placement(const Scenario& scenario, const BrokerList& replicas) {
  const scenario::Cluster& cluster = scenario.cluster;
  const std::vector<BrokerId> voters = cluster.voters();
  std::map<std::optional<std::string>, Trait> racks;
  for (const scenario::Server& broker : cluster.brokers) {
    const bool votes = cluster.combined() && contains(voters, broker.id);
    if (contains(replicas, broker.id))
      racks[broker.rack] +=
          sim::fold(trait_of(scenario, Scope::server, broker.config), votes ? 1U : 0U);
  }
  Trait trait = 0;
  for (const auto& [rack, members] : racks) {
    const auto voting =
        std::ranges::count_if(cluster.combined() ? cluster.brokers : cluster.dedicated(),
                              [&, &own = rack](const scenario::Server& each) {
                                return own && each.rack == own && contains(voters, each.id);
                              });
    trait += sim::fold(members, static_cast<std::uint64_t>(voting));
  }
  return trait;
}

// The default for all beats a broker's file, and that broker's own dynamic value beats both.
void take_broker_configs(scenario::Cluster& cluster, const MetadataImage& metadata) {
  const Config& common = metadata.config_of(std::nullopt).entries;
  scenario::put_entries(cluster.config, common);
  for (scenario::Server& voter : cluster.controllers) scenario::erase_keys(voter.config, common);
  for (scenario::Server& broker : cluster.brokers) {
    scenario::erase_keys(broker.config, common);
    scenario::put_entries(broker.config, metadata.config_of(broker.id).entries);
  }
}

bool alters_brokers(const scenario::Step& step) {
  const auto* alter = std::get_if<scenario::AlterConfig>(&step.action);
  return alter != nullptr && !alter->topic;
}

// One that begins with what the metadata has come to hold, and has no timeline.
Scenario beginning_with(Scenario calm, const MetadataImage& metadata) {
  for (const scenario::Server& added : scenario::Inventory{calm}.added_brokers) {
    if (metadata.find(added.id) != nullptr) calm.cluster.brokers.push_back(added);
  }
  if (std::ranges::any_of(calm.timeline, alters_brokers))
    take_broker_configs(calm.cluster, metadata);
  calm.timeline.clear();
  calm.topics.clear();
  for (const auto& topic : metadata.topics) {
    if (!topic) continue;
    scenario::Assignment assignment;
    for (const PartitionId id : topic->partitions)
      assignment.push_back(
          controller::without(metadata.find(id)->replicas, metadata.find(id)->removing));
    Config config = topic->config.entries;
    if (topic->name == offsets_topic_name)
      scenario::erase_keys(config, {{keys::cleanup_policy, ""}});  // Kafka's own
    calm.topics.push_back({topic->name, std::move(assignment), std::move(config)});
  }
  return calm;
}

// The metadata after each change of a topic or a config, or of where replicas are.
class Stages final : public cluster::Listener {
 public:
  struct Stage {
    Duration at{};
    MetadataImage metadata;
  };

  void hear(const Observation& observation, const cluster::Cluster& cluster) override {
    const auto* committed = std::get_if<MetadataCommitted>(&observation.fact);
    if (committed == nullptr || std::ranges::none_of(committed->entry.all_records(), is_change))
      return;
    stages_.push_back({observation.at.time_since_epoch(), cluster.observer().metadata()});
  }

  static std::vector<Stage> of(Scenario calm) {
    for (scenario::Producer& producer : calm.producers) {
      producer.records_per_million_seconds =
          std::min(producer.records_per_million_seconds, light_rate * std::ssize(producer.topics));
    }
    Stages listener;
    cluster::Simulation{std::move(calm)}.finish(&listener);
    return std::move(listener.stages_);
  }

 private:
  static bool is_change(const MetadataRecord& record) {
    const auto* partition = std::get_if<PartitionRecord>(&record);
    return std::holds_alternative<TopicRecord>(record) ||
           std::holds_alternative<BrokerConfigRecord>(record) ||
           (partition != nullptr &&
            (partition->reason.trigger == ChangeReason::Trigger::reassignment ||
             partition->reason.trigger == ChangeReason::Trigger::reassignment_cancelled));
  }

  std::vector<Stage> stages_;
};

bool can_change(const Scenario& placed) {
  return !placed.timeline.empty() ||
         scenario::Inventory{placed}.sizes().size() > placed.topics.size();
}

class Classifier {
 public:
  void add(const Scenario& placed, Duration from) {
    for (const scenario::Topic& topic : placed.topics) {
      const Trait use = trait_of_use(placed, topic);
      const Trait cluster = trait_of(placed, Scope::server, placed.cluster.config);
      std::int32_t index = 0;
      for (const BrokerList& replicas : std::get<scenario::Assignment>(topic.layout))
        add(placed, {topic.name, index++},
            sim::fold(sim::fold(use, cluster), trait_of_placement(placed, replicas)), from);
    }
  }

  std::vector<PartitionClass> take() && {
    // The oldest releases have no groups that the simulator knows, and so nothing to commit with.
    std::erase_if(classes_, [](const PartitionClass& each) {
      return each.example.topic == offsets_topic_name &&
             !rules_of(each.representative).consumer_groups;
    });
    return std::move(classes_);
  }

 private:
  void add(const Scenario& placed, const scenario::PartitionName& partition, Trait trait,
           Duration from) {
    const auto [place, is_new] = places_.try_emplace(trait, classes_.size());
    if (is_new) classes_.push_back({{}, partition, from, representative_of(placed, partition)});
    std::vector<std::string>& topics = classes_[place->second].topics;
    if (!contains(topics, partition.topic)) topics.push_back(partition.topic);
    if (seen_.emplace(trait, to_text(partition)).second)
      classes_[place->second].partitions.push_back(partition);
  }

  std::map<Trait, std::size_t> places_;
  std::set<std::pair<Trait, std::string>> seen_;
  std::vector<PartitionClass> classes_;
};

}  // namespace

std::vector<PartitionClass> classes_of(const Scenario& calm) {
  const Scenario placed = cluster::with_placement(calm);
  Classifier classifier;
  classifier.add(placed, {});
  if (can_change(placed)) {
    for (const auto& [at, metadata] : Stages::of(placed))
      classifier.add(beginning_with(placed, metadata), at);
  }
  return std::move(classifier).take();
}

}  // namespace highwater::explore
