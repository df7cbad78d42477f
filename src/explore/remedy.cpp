#include "explore/remedy.hpp"

#include <algorithm>

#include "explore/placement.hpp"
#include "kafka/config/config_view.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/config/library_keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/config_edits.hpp"
#include "scenario/inventory.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"

namespace highwater::explore {
namespace {

using scenario::Scenario;

// One value for each server that could decide, unless the topic has its own.
std::vector<std::string> values_for(const Scenario& scenario, const scenario::Topic& topic,
                                    const char* key) {
  if (const auto own = scenario::value_in(topic.config, key)) return {std::string{*own}};
  if (topic.name == transaction_topic_name) {
    const Config created =
        internal_topic_config(topic.name, settings_of(scenario, scenario.cluster.brokers.front()));
    if (const auto given = scenario::value_in(created, key)) return {std::string{*given}};
  }
  const SiteId site = scenario::site_of(scenario, topic.name);
  const Release release = scenario.release_of(site);
  const scenario::Cluster& cluster = scenario.at(site);
  std::vector<std::string> values;
  const auto add = [&](const scenario::Server& server) {
    values.push_back(
        inherited_value({release, Scope::server, server.config, &cluster.config}, key));
  };
  std::ranges::for_each(cluster.brokers, add);
  if (!cluster.uses_zookeeper()) std::ranges::for_each(cluster.controllers, add);
  return values;
}

// Java's clients and the mirrors stay as they are, so that their defaults do.
void keep_versions(Scenario& scenario, SiteId site) {
  const Release release = scenario.release_of(site);
  const auto keep_version = [&](scenario::Client& client) {
    if (site_of(scenario, client) == site && client.build() == ClientBuild{})
      client.version = name_of(release);
  };
  std::ranges::for_each(scenario.producers, keep_version);
  std::ranges::for_each(scenario.consumers, keep_version);
  for (scenario::Mirror& mirror : scenario.mirrors) {
    if (mirror.to == scenario.at(site).name && !mirror.kafka) mirror.kafka = release;
  }
}

void upgrade(Scenario& scenario, SiteId site) {
  keep_versions(scenario, site);
  scenario::Cluster& cluster = scenario.at(site);
  if (cluster.uses_zookeeper()) {
    cluster.controllers = std::exchange(cluster.zookeepers, scenario::Cluster{}.zookeepers);
    cluster.zookeeper_tick = scenario::Cluster{}.zookeeper_tick;
    cluster.active_controller.reset();
  }
  cluster.features = {.kraft = cluster.features.kraft};
  for (auto* servers : {&cluster.brokers, &cluster.controllers}) {
    for (scenario::Server& server : *servers) server.kafka.reset();
  }
  cluster.mode = Mode::kraft;
  if (scenario.more_clusters.empty()) {
    scenario.kafka = {};
    cluster.kafka.reset();
    scenario.without.clear();
  } else {
    // The other clusters go on without the fixes that they lack.
    cluster.kafka = Release{};
    std::erase(scenario.without, Fix::kip_966);
  }
}

// A fix for ZooKeeper is an error where no cluster has it any more.
void drop_needless_fixes(Scenario& scenario) {
  if (std::ranges::any_of(scenario.sites(),
                          [&](SiteId site) { return scenario.at(site).uses_zookeeper(); }))
    return;
  for (std::vector<Fix>* fixes : {&scenario.with, &scenario.without})
    std::erase_if(*fixes, [](Fix fix) { return info_of(fix).only_in == Mode::zookeeper; });
}

// Mends one cluster. What is as it should be is left alone.
class Mender {
 public:
  Mender(Scenario& scenario, SiteId site, const std::set<std::string>& topics)
      : scenario_(&scenario), site_(site), topics_(&topics) {}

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
      case three_voters: add_voters(scenario_->at(site_)); break;
      case voters_in_more_racks: spread_voters(scenario_->at(site_)); break;
      case eligible_leader_replicas:
        scenario_->at(site_).mode = Mode::kraft;
        scenario_->at(site_).features = {.kraft = scenario_->at(site_).features.kraft};
        std::erase(scenario_->without, Fix::kip_966);
        if (!rules_of(*scenario_, site_).eligible_leader_replicas)
          scenario_->with.push_back(Fix::kip_966);
        break;
      case latest_release:
        upgrade(*scenario_, site_);
        drop_needless_fixes(*scenario_);
        break;
      case flush_every_write: set_on_topics(keys::flush_messages, "1"); break;
    }
  }

 private:
  [[nodiscard]] bool is_meant(const std::string& topic) const {
    return topics_->contains(topic) && scenario::site_of(*scenario_, topic) == site_;
  }

  [[nodiscard]] bool uses_one(const scenario::Client& client) const {
    return std::ranges::any_of(client.topics,
                               [&](const std::string& name) { return is_meant(name); });
  }

  void for_each_topic(const auto& change) const {
    for (scenario::Topic& topic : scenario_->topics) {
      if (is_meant(topic.name)) change(topic);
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
    const Scenario servers = servers_of(*scenario_, site_);
    for (scenario::Producer& producer : scenario_->producers) {
      if (uses_one(producer) && settings_of(servers, producer).acks != Acks::all)
        scenario::put_entries(producer.config, {{keys::acks, "all"}});
    }
    for (scenario::Consumer& each : scenario_->consumers) {
      if (each.output && is_meant(*each.output) &&
          settings_of(servers, producer_of(each)).acks != Acks::all)
        scenario::put_entries(each.config, {{keys::acks, "all"}});
    }
    if (!scenario_->mirrors.empty()) demand_all_acks_of_mirrors();
  }

  // A mirror is the producer of its copies. It waits for all unless it is told otherwise.
  void demand_all_acks_of_mirrors() const {
    const scenario::Inventory inventory{*scenario_};
    for (const scenario::Flow& flow : inventory.flows) {
      if (std::ranges::none_of(flow.copies,
                               [&](const auto& copy) { return is_meant(copy.remote); }))
        continue;
      for (auto& [key, value] : scenario_->mirrors[flow.mirror].config) {
        if (key.ends_with(".acks") && value != "-1") value = "all";
      }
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
    Placer placer{*scenario_, site_};
    for_each_topic([&](scenario::Topic& topic) {
      for (BrokerList& replicas : std::get<scenario::Assignment>(topic.layout))
        change(placer, replicas);
    });
  }

  Scenario* scenario_;
  SiteId site_;
  const std::set<std::string>* topics_;
};

}  // namespace

void apply(Remedy remedy, const std::set<std::string>& topics, Scenario& scenario) {
  std::set<SiteId> sites;
  for (const std::string& topic : topics) sites.insert(scenario::site_of(scenario, topic));
  for (const SiteId site : sites) Mender{scenario, site, topics}.apply(remedy);
}

Scenario with_remedies(Scenario scenario, std::span<const Remedy> remedies) {
  std::set<std::string> topics;
  for (const scenario::Topic& topic : scenario.topics) topics.insert(topic.name);
  for (const scenario::Producer& each : scenario.producers)
    topics.insert(each.topics.begin(), each.topics.end());
  for (const Remedy remedy : remedies) {
    for (const SiteId site : scenario.sites()) Mender{scenario, site, topics}.apply(remedy);
  }
  return scenario;
}

std::int64_t min_isr_of(const Scenario& scenario, const scenario::Topic& topic) {
  std::int64_t lowest = unlimited;
  for (const std::string& value : values_for(scenario, topic, keys::min_insync_replicas))
    lowest = std::min<std::int64_t>(lowest, std::stoll(value));
  return lowest;
}

}  // namespace highwater::explore
