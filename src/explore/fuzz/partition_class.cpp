#include "explore/fuzz/partition_class.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "explore/fuzz/cluster_tracker.hpp"
#include "explore/fuzz/representative.hpp"
#include "explore/fuzz/stand_ins.hpp"
#include "kafka/config/catalogue.hpp"
#include "kafka/config/keys.hpp"
#include "run/simulation.hpp"
#include "scenario/releases.hpp"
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
    const bool is_name = key == keys::group_id || key == keys::group_instance_id ||
                         key == keys::transactional_id || key == keys::metadata_log_dir;
    if (key == keys::client_id) continue;  // only quotas go by it, and a class has none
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

struct Users {
  std::vector<scenario::Producer> writers;
  std::vector<scenario::Consumer> readers;
};

Trait trait_of_use(const Scenario& scenario, const Users& users, const scenario::Topic& topic) {
  std::set<Trait> clients;
  for (const scenario::Producer& each : users.writers) {
    if (contains(each.topics, topic.name))
      clients.insert(sim::fold(trait_of(scenario, Scope::producer, each),
                               static_cast<std::uint64_t>(each.record_size)));
  }
  for (const scenario::Consumer& each : users.readers) {
    const std::uint64_t habits =
        2U * raw(commit_of(each)) + (each.processing_time > Duration{} ? 1U : 0U);
    if (contains(each.topics, topic.name))
      clients.insert(sim::fold(trait_of(scenario, Scope::consumer, each), habits));
  }
  Trait trait = sim::fold(trait_of(scenario, Scope::topic, topic.config),
                          is_internal_topic(topic.name) ? std::string_view{topic.name} : "");
  for (const Trait client : clients) trait = sim::fold(trait, client);
  return trait;
}

Trait trait_of_server(const Scenario& scenario, const scenario::Server& server) {
  const Scenario own{.kafka = server.kafka.value_or(scenario.kafka),
                     .cluster = {.mode = scenario.cluster.mode}};
  return sim::fold(trait_of(own, Scope::server, server.config), name_of(own.kafka));
}

// What all partitions share at one time: the config, the features and the quorum.
Trait trait_of_cluster(const Scenario& scenario) {
  Trait trait = sim::fold(trait_of(scenario, Scope::server, scenario.cluster.config),
                          scenario.cluster.voters().size());
  for (const FeatureLevel level : first_features(scenario).levels)
    trait = sim::fold(trait, static_cast<std::uint64_t>(level));
  if (scenario.cluster.uses_zookeeper()) return trait;
  for (const scenario::Server& voter : scenario.cluster.controllers)
    trait += trait_of_server(scenario, voter);
  return trait;
}

// How many replicas share each rack, what their brokers run and their own files say, and how many
// voters go with each of them or with its rack.
Trait trait_of_placement(const Scenario& scenario, const BrokerList& replicas) {
  const scenario::Cluster& cluster = scenario.cluster;
  const std::vector<BrokerId> voters = cluster.voters();
  std::map<std::optional<std::string>, Trait> racks;
  for (const scenario::Server& broker : cluster.brokers) {
    const bool votes = cluster.combined() && contains(voters, broker.id);
    if (contains(replicas, broker.id))
      racks[broker.rack] += sim::fold(trait_of_server(scenario, broker), votes ? 1U : 0U);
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

// Tells the cluster after each change of a topic, a config or where replicas are, and after each of
// an operator's steps. The turns of a roll pass too soon to count.
class Stages final : public cluster::Listener {
 public:
  using Visit = std::function<void(const Scenario&, Duration)>;

  static void play(const Scenario& placed, const Visit& visit) {
    Stages listener{placed, visit};
    cluster::Simulation simulation{without_bulk(placed)};
    simulation.run_until(time_zero + placed.duration, &listener);
    listener.tell(simulation.cluster());
    simulation.finish(&listener);
  }

  void hear(const Observation& observation, const cluster::Cluster& cluster) override {
    tracker_.hear(observation, cluster);
    const auto* committed = std::get_if<MetadataCommitted>(&observation.fact);
    if (std::holds_alternative<AdminFinished>(observation.fact) ||
        (committed != nullptr && std::ranges::any_of(committed->entry.all_records(), is_change)))
      tell(cluster);
  }

 private:
  Stages(const Scenario& placed, const Visit& visit) : placed_(&placed), visit_(&visit) {}

  static Scenario without_bulk(const Scenario& placed) {
    Scenario light = with_light_logs(placed);
    for (scenario::Producer& producer : light.producers) {
      producer.records_per_million_seconds =
          std::min(producer.records_per_million_seconds, light_rate * std::ssize(producer.topics));
    }
    return light;
  }

  static bool is_change(const MetadataRecord& record) {
    const auto* partition = std::get_if<PartitionRecord>(&record);
    return std::holds_alternative<TopicRecord>(record) ||
           std::holds_alternative<BrokerConfigRecord>(record) ||
           (partition != nullptr &&
            (partition->reason.trigger == ChangeReason::Trigger::reassignment ||
             partition->reason.trigger == ChangeReason::Trigger::reassignment_cancelled));
  }

  // A server that cannot start as the steps have left it is in no class.
  void tell(const cluster::Cluster& cluster) const {
    const Scenario stage = tracker_.present(*placed_, cluster);
    if (stage.cluster.brokers.empty()) return;
    if (!cluster.nodes.has_several_releases() || has_sound_servers(stage))
      (*visit_)(stage, cluster.now().time_since_epoch());
  }

  const Scenario* placed_;
  const Visit* visit_;
  ClusterTracker tracker_;
};

bool can_change(const Scenario& placed) {
  return !placed.timeline.empty() ||
         scenario::Inventory{placed}.sizes().size() > placed.topics.size();
}

class Classifier {
 public:
  void add(const Scenario& placed, Duration from) {
    const Trait cluster = trait_of_cluster(placed);
    const Users users{writers_in(placed), readers_in(placed)};
    for (const scenario::Topic& topic : placed.topics) {
      const Trait use = trait_of_use(placed, users, topic);
      std::int32_t index = 0;
      for (const BrokerList& replicas : std::get<scenario::Assignment>(topic.layout))
        add(placed, {topic.name, index++},
            sim::fold(sim::fold(use, cluster), trait_of_placement(placed, replicas)), from);
    }
  }

  std::vector<PartitionClass> take() && {
    // The oldest releases have no transactions, and no groups that the simulator knows.
    std::erase_if(classes_, [](const PartitionClass& each) {
      const Rules rules = rules_of(each.representative);
      return (each.example.topic == offsets_topic_name && !rules.consumer_groups) ||
             (each.example.topic == transaction_topic_name && !rules.transactions);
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
  if (can_change(placed))
    Stages::play(placed, [&](const Scenario& stage, Duration at) { classifier.add(stage, at); });
  return std::move(classifier).take();
}

}  // namespace highwater::explore
