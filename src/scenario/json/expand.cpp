// Spells out a document's short forms: racks to deal, counts, globs and absent topic sizes.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/inventory.hpp"
#include "scenario/json/name_index.hpp"
#include "scenario/json/stages.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"

namespace highwater::scenario {
namespace {

void deal_racks(const std::vector<std::string>& racks, std::vector<Server>& servers) {
  for (std::size_t index = 0; index < servers.size() && !racks.empty(); ++index) {
    if (!servers[index].rack) servers[index].rack = racks[index % racks.size()];
  }
}

bool has_faulty_id(const std::vector<Server>& servers, const Place& place) {
  for (std::size_t index = 0; index < servers.size(); ++index) {
    if ((place / index / "id").is_faulty()) return true;
  }
  return place.is_faulty();
}

// It is no error, so that one scenario can be run in both modes.
void drop_other_mode(Cluster& cluster, const Place& place) {
  const Cluster plain;
  const auto drop = [&](auto member, std::string_view name) {
    if (std::exchange(cluster.*member, plain.*member) != plain.*member)
      (place / name).warn(fmt::format(R"("{}" has no effect in {})", name, title_of(cluster.mode)));
  };
  if (cluster.uses_zookeeper()) {
    drop(&Cluster::controllers, "controllers");
    drop(&Cluster::features, "features");
  } else {
    drop(&Cluster::zookeepers, "zookeepers");
    drop(&Cluster::zookeeper_tick, "zookeeper_tick");
  }
}

void check_against_assignment(const TopicEntry& entry, const Assignment& assignment,
                              const Place& place) {
  if (entry.partitions && *entry.partitions != std::ssize(assignment)) {
    (place / "partitions")
        .error(fmt::format("the assignment has {} partition(s)", assignment.size()));
  }
  const auto differs = [&entry](const BrokerList& replicas) {
    return entry.replication_factor && *entry.replication_factor != std::ssize(replicas);
  };
  if (std::ranges::any_of(assignment, differs)) {
    (place / "replication_factor").error("the assignment has another number of replicas");
  }
}

// Roughly what a copy takes in memory.
std::int64_t weight_of(const Config& config) {
  std::int64_t bytes = 0;
  for (const ConfigEntry& entry : config)
    bytes += 64 + std::ssize(entry.key) + std::ssize(entry.value);
  return bytes;
}

std::int64_t weight_of(const Topic& topic) {
  std::int64_t bytes = std::ssize(topic.name) + weight_of(topic.config);
  if (const auto* const assignment = std::get_if<Assignment>(&topic.layout)) {
    for (const BrokerList& replicas : *assignment) bytes += 40 + 4 * std::ssize(replicas);
  }
  return bytes;
}

std::int64_t weight_of(const Client& client) {
  std::int64_t bytes = std::ssize(client.name) + weight_of(client.config);
  for (const std::string& topic : client.topics) bytes += 32 + std::ssize(topic);
  return bytes + 4 * std::ssize(client.bootstrap) + (client.rack ? std::ssize(*client.rack) : 0);
}

void add_suffix(Topic& topic, const std::string& suffix) {
  topic.name += suffix;
}

// Two clients with one instance id, or one transactional id, would fence each other.
void add_suffix(Client& client, const std::string& suffix) {
  client.name += suffix;
  for (auto& [key, value] : client.config) {
    if (key == keys::group_instance_id || key == keys::transactional_id) value += suffix;
  }
}

class Expander {
 public:
  Expander(Gaps& gaps, Problems& problems) : gaps_(&gaps), problems_(&problems) {}

  std::vector<Topic> topics(std::vector<TopicEntry> entries, const Scenario& scenario) {
    std::vector<Spread> defaults;
    for (const SiteId site : scenario.sites()) {
      const auto number = [&](std::string_view key) {
        return static_cast<std::int32_t>(server_number(scenario.at(site).config, key));
      };
      defaults.push_back({number(keys::num_partitions), number(keys::default_replication_factor)});
    }
    const Place list = Place(*problems_) / "topics";
    Expansion<Topic> expansion;
    std::int64_t partitions = 0;
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const Place place = list / index;
      const std::optional<std::int32_t> count = entries[index].count;
      const SiteId site = site_of(scenario, entries[index].name);
      const Topic topic = topic_of(std::move(entries[index]), defaults[raw(site)], place);
      const Place size =
          place / (std::holds_alternative<Spread>(topic.layout) ? "partitions" : "assignment");
      if (size.is_faulty() || !is_copyable(place)) {
        gaps_->topics = true;
        continue;
      }
      partitions += std::int64_t{count.value_or(1)} * topic.partition_count();
      if (!(count ? place / "count" : size).within(limits::partitions, partitions) ||
          !add_copies(topic, count, index, place, expansion)) {
        gaps_->topics = true;
        break;
      }
    }
    gaps_->topics = gaps_->topics || list.is_faulty();
    problems_->renumber("topics", std::move(expansion.sources));
    return std::move(expansion.items);
  }

  // What a client's globs can match. A step that is too large to expand is left out of the rest.
  std::vector<std::string> topic_names(Scenario& scenario) {
    std::vector<std::string> names;
    names.reserve(scenario.topics.size());
    for (const Topic& topic : scenario.topics) names.push_back(topic.name);
    for (std::size_t index = 0; index < scenario.timeline.size(); ++index) {
      Action& action = scenario.timeline[index].action;
      const auto* create = std::get_if<CreateTopic>(&action);
      if (create == nullptr) continue;
      const TopicEntry& entry = create->topic;
      const Place place = Place(*problems_) / "timeline" / index / "topic";
      if (entry.assignment) check_against_assignment(entry, *entry.assignment, place);
      bytes_ += entry.count.value_or(1) * (64 + std::ssize(entry.name));
      if (is_copyable(place) && place.within(limits::expanded_bytes, bytes_)) {
        std::ranges::move(entry.names(), std::back_inserter(names));
      } else {
        action = Describe{};
        gaps_->topics = true;
      }
    }
    std::erase_if(names,
                  [](const std::string& name) { return is_internal_topic(bare_name(name)); });
    return names;
  }

  template <class Role>
  std::vector<Role> clients(const std::string& name, std::vector<ClientEntry<Role>> entries,
                            const std::vector<std::string>& topics) {
    const Place list = Place(*problems_) / name;
    NameIndex topic_index{"topic", topics};
    Expansion<Role> expansion;
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const Place place = list / index;
      ClientEntry<Role>& entry = entries[index];
      entry.topics = matched_topics(entry.topics, topics, topic_index, place / "topic");
      if (!is_copyable(place)) {
        gaps_->clients = true;
        continue;
      }
      clients_ += entry.count.value_or(1);
      if (!(entry.count ? place / "count" : place).within(limits::clients, clients_) ||
          !add_copies<Role>(entry, entry.count, index, place, expansion)) {
        gaps_->clients = true;
        break;
      }
    }
    gaps_->clients = gaps_->clients || list.is_faulty();
    problems_->renumber(name, std::move(expansion.sources));
    return std::move(expansion.items);
  }

 private:
  template <class T>
  struct Expansion {
    std::vector<T> items;
    std::vector<std::size_t> sources;  // each item's entry
  };

  static bool is_copyable(const Place& place) {
    return !place.gave_up() && !(place / "name").is_faulty() && !(place / "count").is_faulty();
  }

  static Topic topic_of(TopicEntry entry, const Spread& defaults, const Place& place) {
    Topic topic{
        .name = std::move(entry.name), .config = std::move(entry.config), .size = entry.size};
    if (entry.assignment) {
      if (!(place / "assignment").is_faulty())
        check_against_assignment(entry, *entry.assignment, place);
      topic.layout = std::move(*entry.assignment);
    } else {
      topic.layout = Spread{entry.partitions.value_or(defaults.partitions),
                            entry.replication_factor.value_or(defaults.replication_factor)};
    }
    return topic;
  }

  template <class T>
  bool add_copies(const T& item, std::optional<std::int32_t> count, std::size_t source,
                  const Place& place, Expansion<T>& expansion) {
    bytes_ += count.value_or(1) * weight_of(item);
    if (!place.within(limits::expanded_bytes, bytes_)) return false;
    for (std::int32_t copy = 0; copy < count.value_or(1); ++copy) {
      expansion.items.push_back(item);
      if (count) add_suffix(expansion.items.back(), fmt::format("-{}", copy));
      expansion.sources.push_back(source);
    }
    return true;
  }

  std::vector<std::string> matched_topics(const std::vector<std::string>& patterns,
                                          const std::vector<std::string>& topics, NameIndex& index,
                                          const Place& place) const {
    std::vector<std::string> names;
    std::set<std::string_view> seen;
    for (std::size_t at = 0; at < patterns.size() && !place.gave_up(); ++at) {
      const std::vector<std::size_t> matches =
          index.matching(patterns[at], topics.size(), place / at);
      if (matches.empty() && !is_glob(patterns[at])) {
        names.push_back(patterns[at]);  // it may be meant for automatic creation
      } else if (matches.empty() && !gaps_->topics) {
        index.report_unknown(patterns[at], place / at);
      }
      for (const std::size_t match : matches) {
        if (seen.insert(topics[match]).second) names.push_back(topics[match]);
      }
    }
    return names;
  }

  Gaps* gaps_;
  Problems* problems_;
  std::int64_t clients_ = 0;
  std::int64_t bytes_ = 0;
};

Cluster expand_cluster(const Document& document, ClusterEntry cluster, Gaps& gaps,
                       const Place& place) {
  cluster.mode = document.mode_of(cluster);
  cluster.punctual = cluster.given_punctual.value_or(document.is_punctual_by_default());
  drop_other_mode(cluster, place);
  gaps.brokers |= has_faulty_id(cluster.brokers, place / "brokers");
  gaps.controllers |= has_faulty_id(cluster.dedicated(), place / dedicated_name(cluster.mode)) ||
                      ((cluster.combined() || cluster.uses_zookeeper()) && gaps.brokers);
  deal_racks(cluster.racks, cluster.brokers);
  deal_racks(cluster.racks, cluster.dedicated());
  return static_cast<Cluster&&>(cluster);
}

std::vector<ClientEntry<Consumer>> as_consumers(std::vector<ProcessorEntry> processors) {
  std::vector<ClientEntry<Consumer>> entries;
  for (ProcessorEntry& each : processors) {
    if (!value_in(each.config, keys::group_id)) each.config.push_back({keys::group_id, each.name});
    if (!each.output) each.output.emplace();  // which has been reported
    entries.push_back(std::move(each));
  }
  return entries;
}

// A consumer's glob matches what mirrors copy to its cluster, too.
std::vector<std::string> with_remote_topics(std::vector<std::string> topics,
                                            const Scenario& scenario) {
  if (scenario.mirrors.empty()) return topics;
  const Inventory inventory{scenario};
  std::set<std::string> seen{topics.begin(), topics.end()};
  for (const Inventory::Mention& each : inventory.mentions) {
    if (each.by == Inventory::Mention::By::mirror && bare_name(each.topic) != offsets_topic_name &&
        seen.insert(each.topic).second)
      topics.push_back(each.topic);
  }
  std::erase_if(topics, [&](const std::string& topic) { return inventory.is_bookkeeping(topic); });
  return topics;
}

}  // namespace

Scenario expand(Document document, Gaps& gaps, Problems& problems) {
  const Place root{problems};
  Scenario scenario{
      .name = document.name.value_or(""),
      .description = document.description,
      .kafka = document.kafka,
      .without = std::move(document.without),
      .with = std::move(document.with),
      .seed = document.seed,
      .duration = document.duration,
      .cluster =
          expand_cluster(document, document.cluster_named(""), gaps,
                         document.clusters.empty() ? root / "cluster" : root / "clusters" / "0"),
      .timeline = std::move(document.timeline),
      .expect = std::move(document.expect),
      .challenge = document.challenge,
      .links = std::move(document.links),
      .mirrors = std::move(document.mirrors),
      .real_clients = std::move(document.real_clients),
      .recording = std::move(document.recording),
  };
  for (std::size_t index = 1; index < document.clusters.size(); ++index) {
    scenario.more_clusters.push_back(
        expand_cluster(document, document.clusters[index], gaps, root / "clusters" / index));
  }
  Expander expander(gaps, problems);
  scenario.topics = expander.topics(std::move(document.topics), scenario);
  const std::vector<std::string> topics = expander.topic_names(scenario);
  scenario.producers = expander.clients("producers", std::move(document.producers), topics);
  scenario.consumers = expander.clients("consumers", std::move(document.consumers),
                                        with_remote_topics(topics, scenario));
  problems.continue_list("consumers", scenario.consumers.size(), "processors");
  std::ranges::move(
      expander.clients("processors", as_consumers(std::move(document.processors)), topics),
      std::back_inserter(scenario.consumers));
  return scenario;
}

}  // namespace highwater::scenario
