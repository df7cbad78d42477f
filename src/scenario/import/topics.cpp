// Each topic's replicas and settings, with what a listing leaves out filled in.
#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "kafka/config/config_view.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/import/stages.hpp"
#include "scenario/limits.hpp"
#include "scenario/settings.hpp"

namespace highwater::importer {
namespace {

BrokerList all_but(const BrokerList& brokers, const BrokerList& left_out) {
  BrokerList rest;
  std::ranges::copy_if(brokers, std::back_inserter(rest),
                       [&](BrokerId id) { return !contains(left_out, id); });
  return rest;
}

// The first broker of each rack, then the second of each, so that neighbours are in different
// racks.
std::vector<scenario::Server> across_racks(const std::vector<scenario::Server>& brokers) {
  std::map<std::optional<std::string>, std::size_t> seen;
  std::vector<std::tuple<std::size_t, std::optional<std::string>, BrokerId>> ranked;
  ranked.reserve(brokers.size());
  for (const scenario::Server& broker : brokers)
    ranked.emplace_back(seen[broker.rack]++, broker.rack, broker.id);
  std::ranges::sort(ranked);
  std::vector<scenario::Server> ordered;
  ordered.reserve(ranked.size());
  for (const auto& [rank, rack, id] : ranked) ordered.push_back({id, rack});
  return ordered;
}

// As Kafka does, it gives no rack a second replica while another has none.
BrokerList replicas_from(const std::vector<scenario::Server>& brokers, std::size_t first,
                         std::size_t count) {
  BrokerList replicas;
  std::set<std::optional<std::string>> racks;
  for (const bool needs_new_rack : {true, false}) {
    for (std::size_t step = 0; step < brokers.size() && replicas.size() < count; ++step) {
      const scenario::Server& broker = brokers[(first + step) % brokers.size()];
      if (!contains(replicas, broker.id) && (racks.insert(broker.rack).second || !needs_new_rack))
        replicas.push_back(broker.id);
    }
  }
  return replicas;
}

std::int32_t partition_count_of(const ListedTopic& topic) {
  return std::max(topic.partition_count,
                  topic.partitions.empty() ? 0 : topic.partitions.rbegin()->first + 1);
}

std::size_t replication_factor_of(const ListedTopic& topic) {
  if (topic.replication_factor) return static_cast<std::size_t>(*topic.replication_factor);
  return topic.partitions.empty() ? 1 : topic.partitions.begin()->second.replicas.size();
}

// `turn` goes round the brokers, across topics.
Assignment assignment_of(const ListedTopic& topic, const std::vector<scenario::Server>& brokers,
                         std::size_t& turn) {
  Assignment assignment;
  for (std::int32_t index = 0; index < partition_count_of(topic); ++index) {
    BrokerList& replicas = assignment.emplace_back();
    if (const auto listed = topic.partitions.find(index); listed != topic.partitions.end()) {
      replicas = all_but(listed->second.replicas, listed->second.adding);
      continue;
    }
    replicas = replicas_from(brokers, turn++, replication_factor_of(topic));
  }
  return assignment;
}

bool is_too_large(const ClusterFacts& facts, Remarks& remarks) {
  std::int64_t partitions = 0;
  std::int64_t replicas = 0;
  for (const auto& [name, topic] : facts.topics) {
    partitions += partition_count_of(topic);
    replicas += partition_count_of(topic) * static_cast<std::int64_t>(replication_factor_of(topic));
  }
  for (const auto& [amount, limit] : {std::pair{partitions, scenario::limits::partitions},
                                      std::pair{replicas, scenario::limits::replicas}}) {
    if (amount <= limit.most) continue;
    remarks.error({}, fmt::format("the topics exceed the limit of {}", limit.text));
    return true;
  }
  return false;
}

void remark_on_listings(const ClusterFacts& facts, Remarks& remarks) {
  std::int64_t unhealthy = 0;
  std::vector<std::string> observed;
  for (const auto& [name, topic] : facts.topics) {
    unhealthy += std::ranges::count_if(topic.partitions,
                                       [](const auto& each) { return !each.second.is_healthy; });
    if (topic.has_observers) observed.push_back(name);
    if (const std::int64_t missing = partition_count_of(topic) - std::ssize(topic.partitions);
        missing > 0 && !topic.is_placed_here)
      remarks.warn(
          topic.where,
          fmt::format("{} of the {} partitions of {} are not listed, so their replicas are made up",
                      missing, partition_count_of(topic), name));
  }
  if (unhealthy > 0)
    remarks.assumed(
        fmt::format("the cluster starts healthy, though {} partition(s) were listed without a "
                    "leader or a full ISR",
                    unhealthy));
  if (!observed.empty())
    remarks.warn({}, fmt::format("observers are not simulated, and count as full replicas in {}",
                                 some_of(observed)));
  const std::vector<std::string> columns(facts.vendor_columns.begin(), facts.vendor_columns.end());
  if (!columns.empty())
    remarks.ignored(
        {}, fmt::format("columns that Apache Kafka does not print: {}", some_of(columns, 10)));
  std::vector<std::string> unlisted;
  for (const auto& [name, settings] : facts.topic_settings) {
    if (!facts.topics.empty() && !facts.topics.contains(name) &&
        !facts.declared_topics.contains(name))
      unlisted.push_back(name);
  }
  if (!unlisted.empty())
    remarks.ignored(
        {}, fmt::format("the settings of topics that no listing has: {}", some_of(unlisted)));
}

// A listing also shows what a topic inherits from the broker that answered. A KRaft controller
// ignores that broker's value of this key, but would heed the topic's.
bool drop_inherited_unclean(const scenario::Scenario& scenario, const Settings& settings,
                            Config& config) {
  constexpr std::string_view key = keys::unclean_leader_election_enable;
  const scenario::Cluster& cluster = scenario.cluster;
  const std::optional<std::string_view> listed = scenario::value_in(config, key);
  if (!listed || setting_in(settings, key)->is_override || cluster.uses_zookeeper() ||
      cluster.combined())
    return false;
  const auto agrees = [&](const scenario::Server& server) {
    return inherited_value({scenario.kafka, Scope::server, server.config, &cluster.config}, key) ==
           *listed;
  };
  if (!agrees(cluster.brokers.front()) || agrees(cluster.controllers.front())) return false;
  std::erase_if(config, [key](const ConfigEntry& entry) { return entry.key == key; });
  return true;
}

// The internal topics are always compacted.
Config config_of(const std::string& name, Draft& draft, SettingsFilter& filter) {
  const ClusterFacts& facts = draft.facts;
  Settings settings = facts.topics.at(name).settings;
  if (const auto more = facts.topic_settings.find(name); more != facts.topic_settings.end())
    settings.insert(settings.end(), more->second.begin(), more->second.end());
  Config config = filter.config_from(Scope::topic, settings);
  if (drop_inherited_unclean(draft.scenario, settings, config)) {
    draft.remarks.assumed(
        fmt::format("{} only inherits its unclean.leader.election.enable from the brokers; if it "
                    "is the topic's own, add the output of kafka-configs.sh",
                    name));
  }
  if (is_internal_topic(name))
    std::erase_if(config,
                  [](const ConfigEntry& entry) { return entry.key == keys::cleanup_policy; });
  return config;
}

void drop_deleted_topics(Draft& draft) {
  std::erase_if(draft.facts.topics, [&](const auto& each) {
    if (each.second.is_being_deleted)
      draft.remarks.ignored(each.second.where, each.first + ", which is marked for deletion");
    return each.second.is_being_deleted;
  });
}

}  // namespace

void merge_plans(Draft& draft) {
  drop_deleted_topics(draft);
  std::map<std::string, ListedTopic>& topics = draft.facts.topics;
  std::map<std::pair<std::string, std::int32_t>, BrokerList> targets;
  for (const auto& [name, topic] : topics) {
    for (const auto& [index, listed] : topic.partitions)
      targets[{name, index}] = all_but(listed.replicas, listed.removing);
  }
  std::ranges::stable_partition(draft.facts.plans, &Plan::is_current);
  for (const Plan& plan : draft.facts.plans) {
    for (const auto& move : plan.moves) {
      ListedTopic& topic = topics.try_emplace(move.topic, ListedTopic{plan.where}).first->second;
      const bool is_new =
          topic.partitions.try_emplace(move.partition, ListedPartition{move.replicas}).second;
      if (is_new || !plan.is_current) targets[{move.topic, move.partition}] = move.replicas;
    }
  }
  for (const auto& [place, target] : targets) {
    const ListedPartition& listed = topics.at(place.first).partitions.at(place.second);
    if (target != all_but(listed.replicas, listed.adding))
      draft.moves.push_back({place.first, place.second, target});
  }
}

void add_topics(Draft& draft, SettingsFilter& filter) {
  remark_on_listings(draft.facts, draft.remarks);
  size_declared_topics(draft);
  if (is_too_large(draft.facts, draft.remarks)) return;
  const std::vector<scenario::Server> brokers = across_racks(draft.scenario.cluster.brokers);
  std::size_t turn = 0;
  for (const auto& [name, listed] : draft.facts.topics)
    draft.scenario.topics.push_back(
        {name, assignment_of(listed, brokers, turn), config_of(name, draft, filter)});
}

}  // namespace highwater::importer
