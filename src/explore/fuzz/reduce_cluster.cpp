#include <algorithm>
#include <array>

#include "explore/fuzz/reductions.hpp"
#include "kafka/config/keys.hpp"
#include "run/layout.hpp"
#include "run/variations.hpp"

namespace highwater::explore {
namespace {

using scenario::Scenario;

// Dropping one of these would answer another question than the one that was asked.
constexpr auto durability_keys = std::to_array<std::string_view>(
    {keys::acks, keys::enable_idempotence, keys::min_insync_replicas,
     keys::unclean_leader_election_enable, keys::flush_messages, keys::log_flush_interval_messages,
     keys::transaction_state_log_min_isr});

// Placement depends on the seed and on the brokers, both of which may change from here on.
void pin_assignments(Scenario& scenario) {
  scenario = cluster::with_placement(std::move(scenario));
}

// Keeps the first or the second half of a list.
template <class List>
List half_of(const List& list, bool second) {
  const auto middle = list.begin() + std::ssize(list) / 2;
  return second ? List(middle, list.end()) : List(list.begin(), middle);
}

void keep_half_of_topics(Scenario& scenario, bool second) {
  for (const scenario::Topic& topic : half_of(scenario.topics, !second))
    cluster::take_from_clients(scenario, topic.name);
  scenario.topics = half_of(scenario.topics, second);
}

void renumber(scenario::PartitionName& name, const std::string& topic, std::int32_t dropped) {
  if (name.topic == topic) name.index = std::max(name.index - dropped, 0);
}

void keep_half_of_partitions(Scenario& scenario, bool second) {
  for (scenario::Topic& topic : scenario.topics) {
    auto* assignment = std::get_if<scenario::Assignment>(&topic.layout);
    if (assignment == nullptr || assignment->size() < 2) continue;
    const auto dropped = static_cast<std::int32_t>(second ? assignment->size() / 2 : 0);
    *assignment = half_of(*assignment, second);
    for (scenario::Step& step : scenario.timeline) {
      auto* elect = std::get_if<scenario::Elect>(&step.action);
      if (elect != nullptr && elect->partition) renumber(*elect->partition, topic.name, dropped);
      auto* reassign = std::get_if<scenario::Reassign>(&step.action);
      if (reassign != nullptr && reassign->partition)
        renumber(*reassign->partition, topic.name, dropped);
    }
    for (scenario::Producer& producer : scenario.producers) producer.partition.reset();
    return;
  }
}

void halve_while_possible(Trial& trial, void (*keep_half)(Scenario&, bool)) {
  while (trial.attempt([&](Scenario& copy) { keep_half(copy, false); }) ||
         trial.attempt([&](Scenario& copy) { keep_half(copy, true); })) {
  }
}

void lighten_load(Trial& trial) {
  const auto producers = [](Scenario& scenario) -> auto& { return scenario.producers; };
  drop_each_element(trial, [](Scenario& scenario) -> auto& { return scenario.consumers; });
  drop_each_element(trial, producers);
  trial.attempt([](Scenario& copy) {
    for (scenario::Topic& topic : copy.topics) topic.size = 0;
  });
  for (const std::int64_t rate : {1'000'000, 10'000'000, 100'000'000}) {
    for_each_element(trial, producers, [rate](auto&, auto producer) {
      producer->records_per_million_seconds = std::min(producer->records_per_million_seconds, rate);
    });
  }
}

template <class ConfigIn>
void drop_keys(Trial& trial, ConfigIn config_in) {
  const auto is_incidental = [](const ConfigEntry& entry) {
    return !contains(durability_keys, entry.key);
  };
  if (trial.attempt([&](Scenario& copy) { std::erase_if(config_in(copy), is_incidental); })) return;
  for_each_element(trial, config_in, [&](Config& config, auto entry) {
    if (is_incidental(*entry)) config.erase(entry);
  });
}

void drop_servers_settings(Trial& trial, SiteId site) {
  const scenario::Cluster plain;
  const auto attempt = [&](auto edit) {
    trial.attempt([&](Scenario& copy) { edit(copy.at(site)); });
  };
  attempt([&](scenario::Cluster& own) { own.dedicated() = plain.controllers; });
  attempt([&](scenario::Cluster& own) { own.network = plain.network; });
  attempt([&](scenario::Cluster& own) { own.disk = plain.disk; });
  attempt([&](scenario::Cluster& own) { own.disk.volumes = plain.disk.volumes; });
  attempt([&](scenario::Cluster& own) { own.disk.capacity = plain.disk.capacity; });
  attempt([&](scenario::Cluster& own) { own.features = plain.features; });
  attempt([&](scenario::Cluster& own) { own.quotas = plain.quotas; });
  attempt([&](scenario::Cluster& own) { own.dns_cache = plain.dns_cache; });
  attempt([&](scenario::Cluster& own) { own.startup_time = plain.startup_time; });
  attempt([](scenario::Cluster& own) {
    for (scenario::Server& broker : own.brokers) broker.rack.reset();
    for (scenario::Server& voter : own.dedicated()) voter.rack.reset();
  });
  drop_keys(trial, [site](Scenario& scenario) -> Config& { return scenario.at(site).config; });
  attempt([&](scenario::Cluster& own) { own.zookeeper_tick = plain.zookeeper_tick; });
}

}  // namespace

void reduce_cluster(Trial& trial) {
  lighten_load(trial);
  drop_each_element(trial, [](Scenario& scenario) -> auto& { return scenario.mirrors; });
  trial.attempt(pin_assignments);
  halve_while_possible(trial, keep_half_of_topics);
  halve_while_possible(trial, keep_half_of_partitions);
  // A broker that an assignment or a step still names cannot go: the result would not be valid.
  for (const SiteId site : trial.best().sites())
    drop_each_element(trial,
                      [site](Scenario& scenario) -> auto& { return scenario.at(site).brokers; });
}

void drop_settings(Trial& trial) {
  trial.attempt([](Scenario& copy) {
    for (const SiteId site : copy.sites()) copy.at(site).punctual = true;
  });
  trial.attempt([](Scenario& copy) { copy.seed = Scenario{}.seed; });
  for (const SiteId site : trial.best().sites()) drop_servers_settings(trial, site);
  drop_each_element(trial, [](Scenario& scenario) -> auto& { return scenario.links; });
  for (std::size_t index = 0; index < trial.best().mirrors.size(); ++index)
    drop_keys(trial,
              [index](Scenario& scenario) -> Config& { return scenario.mirrors[index].config; });
  for (std::size_t index = 0; index < trial.best().consumers.size(); ++index)
    drop_keys(trial,
              [index](Scenario& scenario) -> Config& { return scenario.consumers[index].config; });
  for (std::size_t index = 0; index < trial.best().producers.size(); ++index) {
    drop_keys(trial,
              [index](Scenario& scenario) -> Config& { return scenario.producers[index].config; });
    trial.attempt([index](Scenario& copy) {
      copy.producers[index].tombstone_every.reset();
      copy.producers[index].keys.reset();
      copy.producers[index].record_size = scenario::Producer{}.record_size;
    });
  }
}

}  // namespace highwater::explore
