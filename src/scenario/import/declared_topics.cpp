// Topics that no tool has listed: those that a file asks for or uses, and one to stand in for none.
#include <fmt/format.h>

#include <algorithm>

#include "kafka/config/keys.hpp"
#include "scenario/import/stages.hpp"
#include "scenario/settings.hpp"

namespace highwater::importer {
namespace {

// A producer needs something to write to.
void invent_topics(ClusterFacts& facts) {
  const auto is_public = [](const auto& each) { return !each.second.is_private; };
  if (!facts.topics.empty() || facts.is_only_target) return;
  for (const auto& [name, settings] : facts.topic_settings) facts.add_used_topic(name, {});
  if (std::ranges::none_of(facts.declared_topics, is_public)) facts.add_used_topic("example", {});
}

// Where nothing is known of the brokers, a topic that is in use is taken to be an ordinary one.
ListedTopic sized(const DeclaredTopic& topic, const Draft& draft) {
  const scenario::Cluster& cluster = draft.scenario.cluster;
  const auto number = [&](std::string_view key) {
    return static_cast<std::int32_t>(scenario::server_number(cluster.config, key));
  };
  const auto brokers = static_cast<std::int32_t>(cluster.brokers.size());
  const bool is_guess = topic.is_only_used && draft.facts.servers.empty();
  const std::int32_t usual_factor = is_guess ? 3 : number(keys::default_replication_factor);
  return {
      .where = topic.where,
      .partition_count =
          topic.partition_count.value_or(is_guess ? brokers : number(keys::num_partitions)),
      .replication_factor = topic.replication_factor.value_or(std::clamp(usual_factor, 1, brokers)),
      .settings = topic.settings,
      .is_placed_here = true};
}

std::string reason_for_assumed_factor(std::int32_t factor, const Draft& draft) {
  if (draft.facts.servers.empty()) return "";
  const std::int64_t wanted =
      scenario::server_number(draft.scenario.cluster.config, keys::default_replication_factor);
  if (wanted <= factor) return ", as automatic creation would give it";
  return fmt::format(
      ", one on each broker. Kafka would refuse to create it with the default.replication.factor "
      "of {}",
      wanted);
}

}  // namespace

void add_declared_topics(Draft& draft) {
  ClusterFacts& facts = draft.facts;
  for (const auto& [name, declared] : facts.declared_topics) {
    if (declared.assignment.empty() || facts.topics.contains(name)) continue;
    ListedTopic& topic =
        facts.topics[name] = {.where = declared.where, .settings = declared.settings};
    for (const BrokerList& replicas : declared.assignment)
      topic.partitions[topic.partition_count++] = {replicas};
  }
}

void size_declared_topics(Draft& draft) {
  ClusterFacts& facts = draft.facts;
  invent_topics(facts);
  std::vector<std::string> placed;
  std::map<std::int32_t, std::vector<std::string>> by_assumed_factor;
  for (const auto& [name, declared] : facts.declared_topics) {
    const auto [listed, is_new] = facts.topics.try_emplace(name, sized(declared, draft));
    if (!is_new) {
      // kcat lists no settings.
      if (!listed->second.replication_factor && listed->second.settings.empty())
        listed->second.settings = declared.settings;
      continue;
    }
    const std::int32_t factor = *listed->second.replication_factor;
    (declared.replication_factor ? placed : by_assumed_factor[factor]).push_back(name);
    if (const auto brokers = std::ssize(draft.scenario.cluster.brokers); factor > brokers)
      draft.remarks.error(declared.where,
                          fmt::format("Kafka refuses to create {} with {} replicas on {} broker(s)",
                                      name, factor, brokers));
  }
  if (!placed.empty())
    draft.remarks.assumed(
        fmt::format("the replicas of {} are spread as Kafka would spread them", some_of(placed)));
  for (const auto& [factor, names] : by_assumed_factor) {
    draft.remarks.assumed(fmt::format(
        "no listing or declaration gives the replicas of {}, so each partition has {}{}",
        some_of(names), factor, reason_for_assumed_factor(factor, draft)));
  }
}

}  // namespace highwater::importer
