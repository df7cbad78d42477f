#include "run/layout.hpp"

#include "kafka/config/config_view.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/controller/placement.hpp"
#include "scenario/settings.hpp"

namespace highwater::cluster {
namespace {

std::string numbered(const char* kind, BrokerId id) {
  return kind + std::to_string(raw(id));
}

scenario::Assignment assign(const scenario::Topic& topic,
                            const std::vector<BrokerRegistration>& brokers, const Rules& rules,
                            sim::Random random) {
  const auto* spread = std::get_if<scenario::Spread>(&topic.layout);
  if (spread == nullptr) return std::get<scenario::Assignment>(topic.layout);
  return controller::place_replicas(brokers, {spread->partitions, spread->replication_factor},
                                    rules, random);
}

void add_topic(MetadataImage& image, Topic topic, const scenario::Assignment& assignment) {
  const TopicId id{static_cast<std::uint32_t>(image.topics.size())};
  for (const BrokerList& replicas : assignment) {
    const auto index = static_cast<std::int32_t>(topic.partitions.size());
    topic.partitions.push_back(PartitionId{static_cast<std::uint32_t>(image.partitions.size())});
    image.partitions.push_back(
        std::make_shared<const PartitionState>(PartitionState{.topic = id,
                                                              .index = index,
                                                              .replicas = replicas,
                                                              .isr = replicas,
                                                              .leader = replicas[0]}));
  }
  image.topics.push_back(std::make_shared<const Topic>(std::move(topic)));
}

}  // namespace

const scenario::Server& server_of(const scenario::Scenario& scenario, const NodeInfo& node) {
  if (node.added) return std::get<scenario::AddBroker>(scenario.timeline[node.index].action);
  return (node.broker ? scenario.cluster.brokers : scenario.cluster.dedicated())[node.index];
}

scenario::Scenario with_placement(scenario::Scenario scenario) {
  const Layout layout{scenario};
  const MetadataImage& image = *layout.metadata();
  scenario.topics = scenario::Inventory{scenario}.first_topics;
  for (scenario::Topic& topic : scenario.topics) {
    scenario::Assignment assignment;
    for (const PartitionId id : image.find(layout.topic_named(topic.name))->partitions)
      assignment.push_back(image.find(id)->replicas);
    topic.layout = std::move(assignment);
  }
  return scenario;
}

Layout::Layout(const scenario::Scenario& scenario, const scenario::Inventory& inventory)
    : NameTable(inventory) {
  add_servers(scenario.cluster);
  const auto add_clients = [this](const auto& clients, NodeKind kind) {
    for (std::size_t index = 0; index < clients.size(); ++index) {
      add_node({.name = clients[index].name, .kind = kind, .index = index}, clients[index].rack);
    }
  };
  add_clients(scenario.producers, NodeKind::producer);
  add_clients(scenario.consumers, NodeKind::consumer);
  for (NodeInfo& node : nodes_) {
    if (node.kind != NodeKind::consumer) continue;
    if (const auto group = group_of(scenario.consumers[node.index]))
      node.group = group_named(*group);
  }
  admin_ = add_node({.name = "(admin)", .kind = NodeKind::admin}, std::nullopt);
  add_node({.name = "(probe)", .kind = NodeKind::probe}, std::nullopt);
  metadata_ = std::make_shared<const MetadataImage>(first_metadata(scenario, inventory));

  for (std::size_t step = 0; step < scenario.timeline.size(); ++step) {
    const auto* added = std::get_if<scenario::AddBroker>(&scenario.timeline[step].action);
    if (added == nullptr) continue;
    NodeInfo node{
        .name = numbered("broker-", added->id), .broker = added->id, .index = step, .added = true};
    if (scenario.cluster.uses_zookeeper()) node.controller = added->id;
    brokers_.emplace(added->id, add_node(std::move(node), added->rack));
  }
}

NodeId Layout::add_node(NodeInfo node, const std::optional<std::string>& rack) {
  if (rack) {
    node.rack =
        racks_.emplace(*rack, RackId{static_cast<std::uint32_t>(racks_.size())}).first->second;
  }
  nodes_.push_back(std::move(node));
  return NodeId{static_cast<std::uint32_t>(nodes_.size() - 1)};
}

void Layout::add_servers(const scenario::Cluster& cluster) {
  const std::vector<BrokerId> voters = cluster.voters();
  const bool with_zookeeper = cluster.uses_zookeeper();
  const auto voter_id = with_zookeeper ? &NodeInfo::zookeeper : &NodeInfo::controller;
  for (std::size_t index = 0; index < cluster.brokers.size(); ++index) {
    const auto& [id, rack, config] = cluster.brokers[index];
    NodeInfo node{.name = numbered("broker-", id), .broker = id, .index = index};
    if (with_zookeeper) node.controller = id;
    if (cluster.combined() && contains(voters, id)) node.*voter_id = id;
    brokers_.emplace(id, add_node(std::move(node), rack));
  }
  for (std::size_t index = 0; index < cluster.dedicated().size(); ++index) {
    const auto& [id, rack, config] = cluster.dedicated()[index];
    NodeInfo node{.name = numbered(with_zookeeper ? "zookeeper-" : "controller-", id),
                  .index = index};
    node.*voter_id = id;
    add_node(std::move(node), rack);
  }
  voters_ = nodes_where([&](const NodeInfo& each) { return (each.*voter_id).has_value(); });
  if (with_zookeeper)
    std::ranges::sort(voters_, {}, [this](NodeId id) { return node(id).zookeeper; });
  const BrokerId active = cluster.first_active_controller();
  first_active_controller_ =
      nodes_where([active](const NodeInfo& each) { return each.controller == active; }).at(0);
}

MetadataImage Layout::first_metadata(const scenario::Scenario& scenario,
                                     const scenario::Inventory& inventory) const {
  const Rules rules = scenario::rules_of(scenario);
  MetadataImage image;
  std::vector<BrokerRegistration> registrations;
  for (const auto& [id, address] : brokers_) {
    image.end_offset += 1;
    registrations.push_back({.id = id,
                             .epoch = BrokerEpoch{image.end_offset.value},
                             .rack = node(address).rack,
                             .fenced = false});
    image.brokers.emplace(id, registrations.back());
  }
  image.end_offset += 1;

  // With eligible leader replicas the first controller writes its own min.insync.replicas into
  // the metadata, where it beats the brokers' files (ActivationRecordsGenerator).
  if (rules.eligible_leader_replicas) {
    const scenario::Server& controller = server_of(scenario, node(first_active_controller_));
    const std::int32_t min_isr =
        scenario::settings_of(scenario, controller).topic_defaults.min_insync_replicas;
    image.broker_configs[std::nullopt] = std::make_shared<const DynamicConfig>(
        dynamic_config(Scope::server, {{keys::min_insync_replicas, std::to_string(min_isr)}}));
  }

  const sim::Random placement = sim::Random{scenario.seed}.stream("placement");
  for (const scenario::Topic& topic : inventory.first_topics) {
    add_topic(image, {topic.name, topic_config(topic.name, topic.config)},
              assign(topic, registrations, rules, placement.stream(topic.name)));
  }
  return image;
}

const std::string& Layout::name_of(RackId rack) const {
  return std::ranges::find(racks_, rack, [](const auto& entry) { return entry.second; })->first;
}

std::optional<RackId> Layout::rack_named(const std::string& name) const {
  const auto rack = racks_.find(name);
  return rack == racks_.end() ? std::nullopt : std::optional{rack->second};
}

}  // namespace highwater::cluster
