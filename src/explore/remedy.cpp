#include "explore/remedy.hpp"

#include <algorithm>

#include "explore/placement.hpp"
#include "kafka/config/config_view.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/config/library_keys.hpp"
#include "scenario/config_edits.hpp"

namespace highwater::explore {
namespace {

using scenario::Scenario;

// One value for each server that could decide, unless the topic has its own.
std::vector<std::string> values_for(const Scenario& scenario, const scenario::Topic& topic,
                                    const char* key) {
  if (const auto own = scenario::value_in(topic.config, key)) return {std::string{*own}};
  const scenario::Cluster& cluster = scenario.cluster;
  std::vector<std::string> values;
  const auto add = [&](const scenario::Server& server) {
    values.push_back(
        inherited_value({scenario.kafka, Scope::server, server.config, &cluster.config}, key));
  };
  std::ranges::for_each(cluster.brokers, add);
  if (!cluster.uses_zookeeper()) std::ranges::for_each(cluster.controllers, add);
  return values;
}

// Java's clients stay as they are, so that their defaults do.
void upgrade(Scenario& scenario) {
  const auto keep_version = [&](scenario::Client& client) {
    if (client.build() == ClientBuild{}) client.version = name_of(scenario.kafka);
  };
  std::ranges::for_each(scenario.producers, keep_version);
  std::ranges::for_each(scenario.consumers, keep_version);
  scenario::Cluster& cluster = scenario.cluster;
  if (cluster.uses_zookeeper()) {
    cluster.controllers = std::exchange(cluster.zookeepers, scenario::Cluster{}.zookeepers);
    cluster.zookeeper_tick = scenario::Cluster{}.zookeeper_tick;
    cluster.active_controller.reset();
  }
  cluster.mode = Mode::kraft;
  scenario.kafka = {};
  scenario.without.clear();
  std::erase_if(scenario.with, [](Fix fix) { return info_of(fix).only_in == Mode::zookeeper; });
}

// What is as it should be is left alone.
class Mender {
 public:
  Mender(Scenario& scenario, const std::set<std::string>& topics)
      : scenario_(&scenario), topics_(&topics) {}

  void apply(Remedy remedy) const {
    switch (remedy) {
      using enum Remedy;
      case acks_all: demand_all_acks(); break;
      case clean_elections: set_on_topics(keys::unclean_leader_election_enable, "false"); break;
      case idempotence: set_on(scenario_->producers, keys::enable_idempotence, "true"); break;
      case commit_after_processing: commit_later(); break;
      case read_from_earliest:
        set_on(scenario_->consumers, keys::auto_offset_reset, "earliest");
        break;
      case min_isr: raise_min_isr(); break;
      case min_isr_below_replicas: lower_min_isr(); break;
      case three_replicas:
        place([](Placer& placer, BrokerList& replicas) { placer.grow(replicas, 3); });
        break;
      case replicas_in_more_racks:
        place([](Placer& placer, BrokerList& replicas) { placer.spread(replicas); });
        break;
      case replicas_in_own_racks:
        place([](Placer& placer, BrokerList& replicas) {
          if (BrokerList spread = replicas; placer.spread(spread)) replicas = std::move(spread);
        });
        break;
      case three_voters: add_voters(scenario_->cluster); break;
      case voters_in_more_racks: spread_voters(scenario_->cluster); break;
      case eligible_leader_replicas:
        scenario_->cluster.mode = Mode::kraft;
        std::erase(scenario_->without, Fix::kip_966);
        if (!rules_of(*scenario_).eligible_leader_replicas) scenario_->with.push_back(Fix::kip_966);
        break;
      case latest_release: upgrade(*scenario_); break;
      case flush_every_write: set_on_topics(keys::flush_messages, "1"); break;
    }
  }

 private:
  [[nodiscard]] bool uses_one(const scenario::Client& client) const {
    return std::ranges::any_of(client.topics,
                               [&](const std::string& name) { return topics_->contains(name); });
  }

  void for_each_topic(const auto& change) const {
    for (scenario::Topic& topic : scenario_->topics) {
      if (topics_->contains(topic.name)) change(topic);
    }
  }

  void set_on(auto& clients, const char* key, const char* value) const {
    for (scenario::Client& client : clients) {
      if (uses_one(client)) scenario::put_entries(client.config, {{key, value}});
    }
  }

  void set_on_topics(const char* key, const std::string& value) const {
    for_each_topic([&](scenario::Topic& topic) {
      const std::vector<std::string> values = values_for(*scenario_, topic, key);
      if (std::ranges::count(values, value) < std::ssize(values))
        scenario::put_entries(topic.config, {{key, value}});
    });
  }

  void demand_all_acks() const {
    for (scenario::Producer& producer : scenario_->producers) {
      if (uses_one(producer) && settings_of(*scenario_, producer).acks != Acks::all)
        scenario::put_entries(producer.config, {{keys::acks, "all"}});
    }
  }

  void commit_later() const {
    for (scenario::Consumer& consumer : scenario_->consumers) {
      if (!uses_one(consumer)) continue;
      if (commits_in_background(consumer)) {
        scenario::put_entries(consumer.config, {{auto_offset_store, "false"}});
      } else if (commits_early(consumer)) {
        consumer.commit = scenario::Commit::after_processing;
      }
    }
  }

  void raise_min_isr() const {
    for_each_topic([&](scenario::Topic& topic) {
      if (min_isr_of(*scenario_, topic) < 2)
        scenario::put_entries(topic.config, {{keys::min_insync_replicas, "2"}});
    });
  }

  void lower_min_isr() const {
    for_each_topic([&](scenario::Topic& topic) {
      const auto& assignment = std::get<scenario::Assignment>(topic.layout);
      const std::int64_t fewest = std::ssize(
          std::ranges::min(assignment, {}, [](const BrokerList& each) { return each.size(); }));
      const std::int64_t lower = std::max<std::int64_t>(fewest - 1, 2);
      if (min_isr_of(*scenario_, topic) > lower)
        scenario::put_entries(topic.config, {{keys::min_insync_replicas, std::to_string(lower)}});
    });
  }

  void place(void (*change)(Placer&, BrokerList&)) const {
    Placer placer{*scenario_};
    for_each_topic([&](scenario::Topic& topic) {
      for (BrokerList& replicas : std::get<scenario::Assignment>(topic.layout))
        change(placer, replicas);
    });
  }

  Scenario* scenario_;
  const std::set<std::string>* topics_;
};

}  // namespace

void apply(Remedy remedy, const std::set<std::string>& topics, Scenario& scenario) {
  Mender{scenario, topics}.apply(remedy);
}

Scenario with_remedies(Scenario scenario, std::span<const Remedy> remedies) {
  std::set<std::string> topics;
  for (const scenario::Topic& topic : scenario.topics) topics.insert(topic.name);
  for (const scenario::Producer& each : scenario.producers)
    topics.insert(each.topics.begin(), each.topics.end());
  for (const Remedy remedy : remedies) apply(remedy, topics, scenario);
  return scenario;
}

std::int64_t min_isr_of(const Scenario& scenario, const scenario::Topic& topic) {
  std::int64_t lowest = unlimited;
  for (const std::string& value : values_for(scenario, topic, keys::min_insync_replicas))
    lowest = std::min<std::int64_t>(lowest, std::stoll(value));
  return lowest;
}

}  // namespace highwater::explore
