// Set-ups that lose data or stop writes more easily than their owners tend to think.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "kafka/config/config_view.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/import/stages.hpp"
#include "scenario/settings.hpp"

namespace highwater::importer {
namespace {

struct TopicFacts {
  std::int64_t min_isr = 1;
  bool allows_unclean = false;
  // Of the partition that is worst in that respect.
  std::int64_t fewest_replicas = unlimited;
  std::int64_t fewest_outside_a_rack = unlimited;
};

struct TopicRisk {
  bool (*applies)(const TopicFacts&);
  std::string_view what;
  std::string_view so;
};

constexpr auto topic_risks = std::to_array<TopicRisk>({
    {[](const TopicFacts& topic) { return topic.fewest_replicas == 1; }, "only one replica",
     "any restart takes it offline, and a power cut loses acknowledged records"},
    {[](const TopicFacts& topic) {
       return topic.min_isr > 1 && topic.min_isr == topic.fewest_replicas;
     },
     "min.insync.replicas equals the replication factor",
     "acks=all writes stop whenever one replica is down, as in every roll"},
    {[](const TopicFacts& topic) { return topic.min_isr > topic.fewest_replicas; },
     "min.insync.replicas is above the replication factor",
     "acks=all writes need every replica, and old releases never take them"},
    {[](const TopicFacts& topic) { return topic.min_isr == 1 && topic.fewest_replicas > 1; },
     "min.insync.replicas is 1",
     "once the ISR has shrunk, an acknowledged record can have one copy"},
    {[](const TopicFacts& topic) {
       return topic.fewest_replicas > 1 && topic.fewest_outside_a_rack == 0;
     },
     "all replicas of a partition are in one rack",
     "an outage takes it offline, and can lose acknowledged records"},
    {[](const TopicFacts& topic) {
       return topic.fewest_outside_a_rack > 0 && topic.fewest_outside_a_rack < topic.min_isr &&
              topic.min_isr < topic.fewest_replicas;
     },
     "one rack holds too many replicas of a partition",
     "without it, too few are left for min.insync.replicas"},
    {[](const TopicFacts& topic) { return topic.allows_unclean && topic.fewest_replicas > 1; },
     "unclean leader election is on",
     "a replica that lacks acknowledged records can become the leader"},
});

using RackOf = std::map<BrokerId, std::string>;

RackOf racks_of(const std::vector<scenario::Server>& servers) {
  RackOf racks;
  for (const scenario::Server& server : servers) {
    if (server.rack) racks[server.id] = *server.rack;
  }
  return racks;
}

// The rack that holds most of them, and how many.
std::pair<std::string, std::int64_t> fullest_rack(const auto& ids, const RackOf& racks) {
  std::map<std::string, std::int64_t> counts{{"", 0}};
  for (const BrokerId id : ids) {
    if (const auto rack = racks.find(id); rack != racks.end()) ++counts[rack->second];
  }
  return *std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; });
}

// A controller's file decides on elections; on min ISR too, where eligible leader replicas are on.
TopicFacts facts_of(const scenario::Scenario& scenario, const scenario::Topic& topic,
                    const RackOf& racks) {
  const scenario::Cluster& cluster = scenario.cluster;
  const scenario::Server& controller = cluster.uses_zookeeper() || cluster.combined()
                                           ? cluster.brokers.back()
                                           : cluster.controllers.back();
  const auto value_on = [&](const scenario::Server& server, std::string_view key) {
    const std::optional<std::string_view> own = scenario::value_in(topic.config, key);
    return own ? std::string{*own}
               : inherited_value({scenario.kafka, Scope::server, server.config, &cluster.config},
                                 key);
  };
  const scenario::Server& decides_min_isr =
      rules_of(scenario).eligible_leader_replicas ? controller : cluster.brokers.front();
  TopicFacts facts{
      .min_isr = std::stoll(value_on(decides_min_isr, keys::min_insync_replicas)),
      .allows_unclean = value_on(controller, keys::unclean_leader_election_enable) == "true"};
  for (const BrokerList& replicas : std::get<Assignment>(topic.layout)) {
    facts.fewest_replicas = std::min<std::int64_t>(facts.fewest_replicas, std::ssize(replicas));
    facts.fewest_outside_a_rack = std::min(
        facts.fewest_outside_a_rack, std::ssize(replicas) - fullest_rack(replicas, racks).second);
  }
  return facts;
}

void warn_of_topics(const scenario::Scenario& scenario, Remarks& remarks) {
  const RackOf racks = racks_of(scenario.cluster.brokers);
  std::array<std::vector<std::string>, topic_risks.size()> exposed;
  for (const scenario::Topic& topic : scenario.topics) {
    const TopicFacts facts = facts_of(scenario, topic, racks);
    for (std::size_t risk = 0; risk < topic_risks.size(); ++risk) {
      if (topic_risks.at(risk).applies(facts)) exposed.at(risk).push_back(topic.name);
    }
  }
  for (std::size_t risk = 0; risk < topic_risks.size(); ++risk) {
    if (exposed.at(risk).empty()) continue;
    remarks.warn_of_risk(fmt::format("{} ({}): {}", topic_risks.at(risk).what,
                                     some_of(exposed.at(risk)), topic_risks.at(risk).so));
  }
}

void warn_of_quorum(const scenario::Cluster& cluster, Remarks& remarks) {
  const std::vector<BrokerId> voters = cluster.voters();
  const auto [rack, count] =
      fullest_rack(voters, racks_of(cluster.combined() ? cluster.brokers : cluster.dedicated()));
  if (2 * count < std::ssize(voters)) return;
  remarks.warn_of_risk(fmt::format(
      "rack {} holds {} of the {} {}s: without it there is no majority, "
      "and no leader can be elected",
      rack, count, voters.size(), cluster.uses_zookeeper() ? "ZooKeeper server" : "controller"));
}

}  // namespace

void warn_of_risks(const scenario::Scenario& scenario, Remarks& remarks) {
  warn_of_topics(scenario, remarks);
  for (const scenario::Producer& producer : scenario.producers) {
    const Acks acks = settings_of(scenario, producer).acks;
    if (acks == Acks::all) continue;
    const char* whose =
        producer.library == Library::java ? ", its release's default" : ", its library's default";
    remarks.warn_of_risk(fmt::format(
        "{} has acks={}{}: the failure of one leader can lose acknowledged records", producer.name,
        static_cast<int>(acks), scenario::value_in(producer.config, keys::acks) ? "" : whose));
  }
  warn_of_quorum(scenario.cluster, remarks);
}

}  // namespace highwater::importer
