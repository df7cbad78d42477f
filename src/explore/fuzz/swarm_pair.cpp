#include "explore/fuzz/swarm_pair.hpp"

#include "explore/fuzz/swarm.hpp"
#include "explore/fuzz/swarm_transactions.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/config/mirror_settings.hpp"
#include "scenario/config_edits.hpp"
#include "scenario/sites.hpp"

namespace highwater::explore {
namespace {

using scenario::Scenario;

std::string replicas_on(Dice& dice, const scenario::Cluster& cluster) {
  return std::to_string(
      std::min<std::int64_t>(dice.one_of({2, 3, 3}), std::ssize(cluster.brokers)));
}

// A mirror's worker needs a group, and every topic of the mirror's takes the brokers' minimum ISR.
void make_room_for_a_mirror(Dice& dice, scenario::Cluster& cluster) {
  scenario::put_entries(cluster.config,
                        {{keys::offsets_topic_num_partitions, "1"},
                         {keys::offsets_topic_replication_factor, replicas_on(dice, cluster)},
                         {keys::group_min_session_timeout_ms, "2000"}});
  if (dice.percent(80)) scenario::put_entries(cluster.config, {{keys::min_insync_replicas, "2"}});
}

// Where clients may come to, their groups need the same limits.
void share_group_settings(const scenario::Cluster& from, scenario::Cluster& to) {
  for (const ConfigEntry& entry : from.config) {
    if (entry.key.starts_with("group.consumer.")) scenario::put_entries(to.config, {entry});
  }
}

// Gives the cluster, and all that it has, its name.
Scenario named(Scenario one, const std::string& name) {
  one.cluster.name = name;
  for (scenario::Topic& topic : one.topics) topic.name = scenario::qualified(name, topic.name);
  const auto place = [&](scenario::Client& client) {
    client.cluster = name;
    for (std::string& topic : client.topics) topic = scenario::qualified(name, topic);
  };
  std::ranges::for_each(one.producers, place);
  std::ranges::for_each(one.consumers, place);
  return one;
}

scenario::Link draw_link(Dice& dice) {
  scenario::Link link;
  link.between = {"east", "west"};
  link.latency = dice.one_of<Duration>({1ms, 10ms, 40ms, 100ms});
  link.jitter = link.latency * dice.between(0, 2) / 4;
  if (dice.percent(30)) link.bandwidth = {dice.one_of({300'000, 1'000'000})};
  return link;
}

Config draw_mirror_config(Dice& dice, const scenario::Cluster& from, const scenario::Cluster& to) {
  const auto one_of = [&](std::initializer_list<std::int64_t> values) {
    return std::to_string(dice.one_of(values));
  };
  const auto truth = [&](std::int64_t percent) { return dice.percent(percent) ? "true" : "false"; };
  const bool syncs_on_target = dice.percent(30);
  const std::int64_t session = dice.one_of({3000, 10'000});
  return {{"replication.factor", replicas_on(dice, to)},
          {"offset.storage.replication.factor", replicas_on(dice, to)},
          {"checkpoints.topic.replication.factor", replicas_on(dice, to)},
          {"offset-syncs.topic.replication.factor", "2"},
          {"heartbeats.topic.replication.factor",
           replicas_on(dice, from.brokers.size() < to.brokers.size() ? from : to)},
          {"offset-syncs.topic.location", syncs_on_target ? "target" : "source"},
          {"tasks.max", one_of({1, 1, 3})},
          {"offset.flush.interval.ms", one_of({1000, 5000, 60'000})},
          {"offset.lag.max", one_of({0, 3, 20, 100})},
          {"emit.checkpoints.interval.seconds", one_of({2, 5})},
          {"sync.group.offsets.enabled", truth(80)},
          {"sync.group.offsets.interval.seconds", one_of({2, 5})},
          {"refresh.topics.interval.seconds", one_of({5, 20})},
          {"refresh.groups.interval.seconds", one_of({5, 20})},
          {"sync.topic.configs.interval.seconds", one_of({10, 600})},
          {"emit.heartbeats.enabled", truth(20)},
          {"session.timeout.ms", std::to_string(session)},
          {"heartbeat.interval.ms", std::to_string(session / 3)}};
}

void add_mirror(Dice& dice, Scenario& pair, SiteId source, SiteId target) {
  const scenario::Cluster& from = pair.at(source);
  const scenario::Cluster& to = pair.at(target);
  scenario::Mirror mirror{.name = "to-" + to.name,
                          .from = from.name,
                          .to = to.name,
                          .config = draw_mirror_config(dice, from, to)};
  if (dice.percent(20)) mirror.beside = from.name;
  if (dice.percent(20)) mirror.starts = std::chrono::seconds{dice.between(0, 15)};
  pair.mirrors.push_back(std::move(mirror));
}

// Under that policy the second cluster's topic is the copy, and a mirror back would make a loop.
void keep_names(Scenario& pair) {
  pair.mirrors.front().config.push_back({"replication.policy.class", "IdentityReplicationPolicy"});
  pair.topics.pop_back();
}

void fit_to_release(const Release& release, Config& config) {
  std::erase_if(config, [&](const ConfigEntry& entry) {
    return !release.reaches(mirror_key(entry.key)->since);
  });
}

}  // namespace

Scenario draw_pair(Dice& dice, const Scenario& base) {
  const SiteId east{0};
  const SiteId west{1};
  Scenario pair = named(draw_scenario(dice, base), "east");
  Scenario other = named(draw_scenario(dice, base), "west");
  pair.duration = 50s;
  pair.more_clusters = {other.cluster};
  pair.topics.push_back(other.topics.front());
  pair.links = {draw_link(dice)};
  share_group_settings(pair.at(east), pair.at(west));
  for (const SiteId site : pair.sites()) make_room_for_a_mirror(dice, pair.at(site));

  add_mirror(dice, pair, east, west);
  if (dice.percent(30)) {
    add_mirror(dice, pair, west, east);
    pair.producers.emplace_back(other.producers.front()).name = "western-writer";
  } else if (dice.percent(30) && pair.kafka.reaches("3.0")) {
    keep_names(pair);
  }
  for (scenario::Mirror& mirror : pair.mirrors) fit_to_release(pair.kafka, mirror.config);
  if (dice.percent(35)) draw_transactions_across(dice, pair);
  return pair;
}

}  // namespace highwater::explore
