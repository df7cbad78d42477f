#include "scenario/validate/directory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "kafka/config/keys.hpp"
#include "kafka/protocol/names.hpp"
#include "scenario/settings.hpp"

namespace highwater::scenario {
namespace {

std::vector<std::string> rack_names(const Scenario& scenario, const Inventory& inventory) {
  std::set<std::string> racks;
  const auto gather = [&racks](const auto& nodes) {
    for (const auto& node : nodes) {
      if (node.rack) racks.insert(*node.rack);
    }
  };
  gather(scenario.cluster.brokers);
  gather(scenario.cluster.dedicated());
  gather(inventory.added_brokers);
  gather(scenario.producers);
  gather(scenario.consumers);
  gather(scenario.real_clients);
  return {racks.begin(), racks.end()};
}

std::vector<std::string> client_names(const Scenario& scenario) {
  std::vector<std::string> names;
  names.reserve(scenario.producers.size() + scenario.consumers.size());
  for (const Producer& producer : scenario.producers) names.push_back(producer.name);
  for (const Consumer& consumer : scenario.consumers) names.push_back(consumer.name);
  for (const Mirror& mirror : scenario.mirrors) names.push_back(mirror.name);
  for (const RealClient& client : scenario.real_clients) names.push_back(client.name);
  return names;
}

std::vector<std::string> group_names(const Scenario& scenario) {
  std::set<std::string> groups;
  for (const Consumer& consumer : scenario.consumers) {
    if (const auto group = group_of(consumer)) groups.emplace(*group);
  }
  for (const RealClient& client : scenario.real_clients) {
    if (client.group) groups.insert(*client.group);
  }
  if (scenario.recording)
    groups.insert(scenario.recording->groups.begin(), scenario.recording->groups.end());
  return {groups.begin(), groups.end()};
}

std::vector<std::string> declared_topics(const Scenario& scenario) {
  std::vector<std::string> names;
  names.reserve(scenario.topics.size());
  for (const Topic& topic : scenario.topics) names.push_back(topic.name);
  for (const Step& step : scenario.timeline) {
    if (const auto* create = std::get_if<CreateTopic>(&step.action))
      std::ranges::move(create->topic.names(), std::back_inserter(names));
  }
  if (scenario.recording) {
    for (const Recording::Room& room : scenario.recording->topics) names.push_back(room.name);
  }
  return names;
}

std::string ids_text(const std::vector<BrokerId>& ids) {
  constexpr std::size_t most_shown = 10;
  std::string text;
  for (std::size_t index = 0; index < std::min(ids.size(), most_shown); ++index) {
    text += fmt::format("{}{}", index > 0 ? ", " : "", raw(ids[index]));
  }
  return ids.size() > most_shown ? text + ", ..." : text;
}

void check_pattern(NameIndex& index, std::string_view pattern, const Place& place) {
  if (index.matching(pattern, 1, place).empty()) index.report_unknown(pattern, place);
}

}  // namespace

Directory::Directory(const Scenario& scenario, const Scenario& whole, const Gaps& gaps)
    : scenario_(&scenario),
      whole_(&whole),
      gaps_(gaps),
      inventory_(scenario),
      sizes_(inventory_.sizes()),
      controllers_(scenario.cluster.controller_ids()),
      zookeepers_(scenario.cluster.uses_zookeeper() ? scenario.cluster.voters()
                                                    : std::vector<BrokerId>{}),
      racks_("rack", rack_names(scenario, inventory_)),
      groups_("group", group_names(whole)),
      topics_("topic", declared_topics(scenario)),
      producers_(NameIndex::of("producer", whole.producers)),
      consumers_(NameIndex::of("consumer", whole.consumers)),
      mirrors_(NameIndex::of("mirror", whole.mirrors)),
      clients_("client", client_names(whole)) {
  for (const Server& broker : scenario.cluster.brokers) brokers_.push_back(broker.id);
  for (const Server& broker : inventory_.added_brokers) brokers_.push_back(broker.id);
  std::ranges::sort(brokers_);
  for (const Server& controller : inventory_.added_controllers) {
    if (!contains(controllers_, controller.id)) controllers_.push_back(controller.id);
  }
}

bool Directory::lacks_broker(std::int64_t id) const {
  return !gaps_.brokers && !std::ranges::binary_search(brokers_, from_number<BrokerId>(id));
}

void Directory::check_broker(std::int64_t id, const Place& place) const {
  if (!lacks_broker(id)) return;
  place.error(fmt::format("there is no broker {}; the ids are {}", id, ids_text(brokers_)));
}

void Directory::check_controller(BrokerId id, const Place& place) const {
  if (gaps_.controllers || contains(controllers_, id)) return;
  place.error(
      fmt::format("there is no controller {}; the ids are {}", raw(id), ids_text(controllers_)));
}

void Directory::check_zookeeper(const Selector& selector, const Place& place) const {
  if (!scenario_->cluster.uses_zookeeper()) {
    place.error(in_quotes(to_text(selector)) + " needs ZooKeeper mode");
  } else if (selector.kind == Selector::Kind::zookeeper && !gaps_.controllers &&
             !contains(zookeepers_, selector.id)) {
    place.error(fmt::format("there is no ZooKeeper server {}; the ids are {}", raw(selector.id),
                            ids_text(zookeepers_)));
  }
}

std::int32_t Directory::size_of(const std::string& topic) const {
  const auto size = sizes_.find(topic);
  return size == sizes_.end() ? 0 : size->second;
}

// Kafka would create a misspelt topic, and the run would answer another question than was asked.
void Directory::check_client_topic(const std::string& name, const Place& place) const {
  if (is_internal_topic(name)) place.error("a client cannot use the internal topic");
  if (gaps_.topics || topics_.find(name) || place.is_faulty()) return;
  const auto automatic = value_in(scenario_->cluster.config, keys::auto_create_topics_enable);
  if (const std::optional<std::string> why = why_invalid_topic(name)) {
    place.error(*why);
  } else if (!automatic && topics_.has_near(name)) {
    topics_.report_unknown(name, place);
  } else if (!automatic) {
    place.warn(in_quotes(name) + " is not declared, so it is left to automatic creation");
  } else if (equal_ignoring_case(*automatic, "false")) {
    place.warn(in_quotes(name) + " is not declared, and automatic creation is off");
  }
}

void Directory::check_partition(const PartitionName& partition, const Place& place) const {
  const std::int32_t size = size_of(partition.topic);
  if (size == 0) {
    if (!gaps_.topics) topics_.report_unknown(partition.topic, place);
  } else if (partition.index < 0 || partition.index >= size) {
    place.error(fmt::format("there is no partition {}: the topic has {}, numbered from 0",
                            in_quotes(to_text(partition)), size));
  }
}

void Directory::check_partition(std::string_view name, const Place& place) const {
  const std::optional<PartitionName> partition = parse_partition(name);
  const bool well_formed = partition && to_text(*partition) == name;
  if (well_formed && (topics_.find(partition->topic) || !topics_.find(name))) {
    check_partition(*partition, place);
    return;
  }
  const std::string meant =
      partition && !well_formed ? to_text(*partition) : std::string(name) + "-0";
  place.error(
      fmt::format("{} is not a partition; did you mean {}?", in_quotes(name), in_quotes(meant)));
}

void Directory::check_known_topic(const std::string& name, const Place& place) const {
  const auto uses_it = [&](const Client& client) { return contains(client.topics, name); };
  if (gaps_.topics || gaps_.clients || topics_.find(name) ||
      std::ranges::any_of(scenario_->producers, uses_it) ||
      std::ranges::any_of(scenario_->consumers, uses_it))
    return;
  topics_.report_unknown(name, place);
}

void Directory::check_group(std::string_view name, const Place& place) const {
  if (!gaps_.clients && !groups_.find(name)) groups_.report_unknown(name, place);
}

void Directory::check_producer(std::string_view name, const Place& place) const {
  if (!gaps_.clients && !producers_.find(name)) producers_.report_unknown(name, place);
}

void Directory::check_client(std::string_view name, const Place& place) const {
  if (gaps_.clients || clients_.find(name) || place.gave_up() || place.is_faulty()) return;
  std::vector<std::string> names = client_names(*whole_);
  for (const BrokerId id : brokers_) names.push_back(fmt::format("broker-{}", raw(id)));
  for (const BrokerId id : controllers_) names.push_back(fmt::format("controller-{}", raw(id)));
  for (const BrokerId id : zookeepers_) names.push_back(fmt::format("zookeeper-{}", raw(id)));
  for (const std::string_view word : selector_words()) names.emplace_back(word);
  NameIndex("node", std::move(names)).report_unknown(name, place);
}

void Directory::check_selector(const Selector& selector, kind::Node node,
                               const Place& place) const {
  switch (selector.kind) {
    case Selector::Kind::broker: check_broker(raw(selector.id), place); break;
    case Selector::Kind::controller: check_controller(selector.id, place); break;
    case Selector::Kind::zookeeper:
    case Selector::Kind::zookeepers:
      // Among several clusters, the word alone is for those that have any.
      if (!whole_->names_clusters() || selector.kind == Selector::Kind::zookeeper)
        check_zookeeper(selector, place);
      break;
    case Selector::Kind::client: check_client(selector.name, place); break;
    case Selector::Kind::leader:
    case Selector::Kind::followers: check_partition(selector.partition, place); break;
    case Selector::Kind::coordinator:
      if (!gaps_.clients && !groups_.find(selector.name))
        groups_.report_unknown(selector.name, place);
      break;
    case Selector::Kind::rack:
      if (!gaps_.brokers && !gaps_.clients && !racks_.find(selector.name)) {
        racks_.report_unknown(selector.name, place);
      }
      break;
    default: break;
  }
  check_fit(selector, node, place);
}

void Directory::check_fit(const Selector& selector, kind::Node node, const Place& place) const {
  using enum Selector::Kind;
  const bool is_client = selector.kind == client || selector.kind == Selector::Kind::clients;
  const bool is_controller = selector.kind == controller || selector.kind == controllers ||
                             selector.kind == active_controller;
  const bool is_voter = scenario_->cluster.uses_zookeeper()
                            ? selector.kind == zookeeper || selector.kind == zookeepers
                            : is_controller;
  const bool is_no_broker = is_client || (is_voter && !scenario_->cluster.combined());
  if (node.among == kind::Node::Among::brokers && is_no_broker) {
    place.error("only brokers fetch replicas, so this cannot apply to " +
                in_quotes(to_text(selector)));
  } else if (node.among == kind::Node::Among::servers && is_client) {
    place.error("only servers have a disk, so this cannot apply to " +
                in_quotes(to_text(selector)));
  }
}

void Directory::check_subject(const Subject& subject, const Place& place) {
  std::visit(Overloaded{
                 [&](const PartitionsNamed& named) {
                   if (!is_glob(named.pattern)) {
                     check_partition(named.pattern, place);
                   } else if (!gaps_.topics) {
                     check_pattern(partitions(), named.pattern, place);
                   }
                 },
                 [&](const Selector& node) { check_selector(node, {}, place); },
                 [&](const ProducersNamed& named) {
                   if (!gaps_.clients) check_pattern(producers_, named.pattern, place);
                 },
                 [&](const ConsumersNamed& named) {
                   if (!gaps_.clients) check_pattern(consumers_, named.pattern, place);
                 },
                 [&](const MirrorsNamed& named) { check_pattern(mirrors_, named.pattern, place); },
             },
             subject);
}

NameIndex& Directory::partitions() {
  if (partitions_) return *partitions_;
  std::vector<std::string> names;
  for (const auto& [topic, size] : sizes_) {
    const std::int64_t room = limits::partitions.most - std::ssize(names);
    for (std::int32_t index = 0; index < std::min<std::int64_t>(size, room); ++index)
      names.push_back(to_text(PartitionName{topic, index}));
  }
  return partitions_.emplace("partition", std::move(names));
}

}  // namespace highwater::scenario
