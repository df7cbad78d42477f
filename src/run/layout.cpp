#include "run/layout.hpp"

#include "kafka/config/config_view.hpp"
#include "kafka/config/keys.hpp"
#include "kafka/controller/placement.hpp"
#include "scenario/config_edits.hpp"
#include "scenario/releases.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"

namespace highwater::cluster {
namespace {

std::string numbered(const std::string& cluster, const char* kind, BrokerId id) {
  return scenario::qualified(cluster, kind + std::to_string(raw(id)));
}

scenario::Assignment assign(const scenario::Topic& topic,
                            const std::vector<BrokerRegistration>& brokers, const Rules& rules,
                            sim::Random random) {
  const auto* spread = std::get_if<scenario::Spread>(&topic.layout);
  if (spread == nullptr) return std::get<scenario::Assignment>(topic.layout);
  return controller::place_replicas(brokers, {spread->partitions, spread->replication_factor},
                                    rules, random);
}

void add_topic(MetadataImage& image, TopicId id, const Names::Topic& named, const Config& config,
               const scenario::Assignment& assignment) {
  Topic topic{named.name, topic_config(named.name, config)};
  for (const BrokerList& replicas : assignment) {
    const auto index = static_cast<std::int32_t>(topic.partitions.size());
    const PartitionId partition =
        topic.partitions.emplace_back(named.partitions[topic.partitions.size()]);
    image.partitions.resize(raw(partition));
    image.partitions.push_back(
        std::make_shared<const PartitionState>(PartitionState{.topic = id,
                                                              .index = index,
                                                              .replicas = replicas,
                                                              .isr = replicas,
                                                              .leader = replicas[0]}));
  }
  image.topics.resize(raw(id));
  image.topics.push_back(std::make_shared<const Topic>(std::move(topic)));
}

void assign_directories(MetadataImage& image, std::int32_t directories) {
  DirectoryDealer dealer{directories};
  for (std::shared_ptr<const PartitionState>& state : image.partitions) {
    if (!state) continue;
    PartitionState assigned = *state;
    for (const BrokerId replica : assigned.replicas)
      assigned.directories[replica] = Directories{}.id_of(dealer.next(replica));
    state = std::make_shared<const PartitionState>(std::move(assigned));
  }
}

std::shared_ptr<const ClientQuotaTable> first_quotas(const scenario::Cluster& cluster) {
  if (cluster.quotas.empty()) return nullptr;
  ClientQuotaTable quotas;
  for (const auto& [client, produce, fetch] : cluster.quotas) {
    if (produce) quotas[client].produce = produce;
    if (fetch) quotas[client].fetch = fetch;
  }
  return std::make_shared<const ClientQuotaTable>(std::move(quotas));
}

}  // namespace

const scenario::Server& server_of(const scenario::Scenario& scenario, const NodeInfo& node) {
  if (node.added) {
    const scenario::Action& action = scenario.timeline[node.index].action;
    if (node.broker) return std::get<scenario::AddBroker>(action);
    return std::get<scenario::AddController>(action);
  }
  const scenario::Cluster& cluster = scenario.at(node.site);
  return (node.broker ? cluster.brokers : cluster.dedicated())[node.index];
}

ServerSettings settings_of(const scenario::Scenario& scenario, const NodeInfo& server) {
  return scenario::settings_of(scenario::servers_of(scenario, server.site),
                               server_of(scenario, server));
}

scenario::Scenario with_placement(scenario::Scenario scenario) {
  scenario::Inventory inventory{scenario};
  const Layout layout{scenario, inventory};
  scenario.topics = std::move(inventory.first_topics);
  for (scenario::Topic& topic : scenario.topics) {
    const MetadataImage& image = *layout.metadata(scenario::site_of(scenario, topic.name));
    scenario::Assignment assignment;
    for (const PartitionId id : image.find(layout.topic_named(topic.name))->partitions)
      assignment.push_back(image.find(id)->replicas);
    topic.layout = std::move(assignment);
  }
  return scenario;
}

Layout::Layout(const scenario::Scenario& scenario, const scenario::Inventory& inventory)
    : NameTable(scenario, inventory), site_ids_(scenario.sites()) {
  for (const SiteId site : sites()) add_servers(scenario.at(site), site);
  add_applications(scenario, inventory);
  for (const SiteId site : sites()) {
    const auto add = [&](std::string_view name, NodeKind kind) {
      return add_node(
          {.name = scenario::qualified(name_of(site), name), .kind = kind, .site = site},
          std::nullopt);
    };
    sites_[raw(site)].admin = add("(admin)", NodeKind::admin);
    add("(probe)", NodeKind::probe);
    sites_[raw(site)].metadata =
        std::make_shared<const MetadataImage>(first_metadata(scenario, inventory, site));
  }
  add_later_servers(scenario);
  add_real_clients(scenario);
}

NodeId Layout::add_node(NodeInfo node, const std::optional<std::string>& rack) {
  if (rack) {
    const RackId next_id{static_cast<std::uint32_t>(racks_.size())};
    node.rack =
        racks_.emplace(scenario::qualified(name_of(node.site), *rack), next_id).first->second;
  }
  nodes_.push_back(std::move(node));
  return NodeId{static_cast<std::uint32_t>(nodes_.size() - 1)};
}

void Layout::add_servers(const scenario::Cluster& cluster, SiteId site) {
  Site& own = sites_.emplace_back(Site{cluster.name});
  const std::vector<BrokerId> voters = cluster.voters();
  const bool with_zookeeper = cluster.uses_zookeeper();
  const auto voter_id = with_zookeeper ? &NodeInfo::zookeeper : &NodeInfo::controller;
  for (std::size_t index = 0; index < cluster.brokers.size(); ++index) {
    const auto& [id, rack, config, release] = cluster.brokers[index];
    NodeInfo node{
        .name = numbered(own.name, "broker-", id), .broker = id, .index = index, .site = site};
    if (with_zookeeper) node.controller = id;
    if (cluster.combined() && contains(voters, id)) node.*voter_id = id;
    own.brokers.emplace(id, add_node(std::move(node), rack));
  }
  for (std::size_t index = 0; index < cluster.dedicated().size(); ++index) {
    const auto& [id, rack, config, release] = cluster.dedicated()[index];
    NodeInfo node{.name = numbered(own.name, with_zookeeper ? "zookeeper-" : "controller-", id),
                  .index = index,
                  .site = site};
    node.*voter_id = id;
    add_node(std::move(node), rack);
  }
  own.voters =
      nodes_where([&](const NodeInfo& each) { return each.site == site && each.*voter_id; });
  if (with_zookeeper)
    std::ranges::sort(own.voters, {}, [this](NodeId id) { return node(id).zookeeper; });
  own.first_active_controller = controller(site, cluster.first_active_controller());
}

void Layout::add_applications(const scenario::Scenario& scenario,
                              const scenario::Inventory& inventory) {
  const auto add_client = [&](const scenario::Client& client, NodeKind kind, std::size_t index) {
    return add_node({.name = client.name,
                     .kind = kind,
                     .index = index,
                     .site = scenario::site_of(scenario, client)},
                    client.rack);
  };
  for (std::size_t index = 0; index < scenario.producers.size(); ++index)
    add_client(scenario.producers[index], NodeKind::producer, index);
  for (std::size_t index = 0; index < scenario.consumers.size(); ++index) {
    NodeInfo& node = nodes_[raw(add_client(scenario.consumers[index], NodeKind::consumer, index))];
    node.is_processor = scenario.consumers[index].output.has_value();
    if (const auto group = group_of(scenario.consumers[index]))
      node.group = group_named(scenario::qualified(name_of(node.site), *group));
  }
  for (const scenario::Flow& flow : inventory.flows) {
    add_node({.name = scenario.mirrors[flow.mirror].name,
              .kind = NodeKind::mirror,
              .index = flow.mirror,
              .site = flow.beside},
             std::nullopt);
  }
}

std::vector<NodeId> Layout::possible_voters(SiteId site) const {
  std::vector<NodeId> all = voters(site);
  std::ranges::copy(nodes_where([site](const NodeInfo& each) {
                      return each.site == site && each.added && !each.broker;
                    }),
                    std::back_inserter(all));
  return all;
}

NodeId Layout::controller(SiteId site, BrokerId id) const {
  return nodes_where(
             [&](const NodeInfo& each) { return each.site == site && each.controller == id; })
      .at(0);
}

void Layout::add_later_controller(const scenario::Scenario& scenario, std::size_t step) {
  const auto& added = std::get<scenario::AddController>(scenario.timeline[step].action);
  const SiteId site = scenario::site_of(scenario, scenario.timeline[step]);
  if (std::ranges::any_of(nodes_, [&](const NodeInfo& each) {
        return each.site == site && each.controller == added.id;
      }))
    return;
  add_node({.name = numbered(name_of(site), "controller-", added.id),
            .controller = added.id,
            .index = step,
            .added = true,
            .site = site},
           added.rack);
}

void Layout::add_later_servers(const scenario::Scenario& scenario) {
  for (std::size_t step = 0; step < scenario.timeline.size(); ++step) {
    if (std::holds_alternative<scenario::AddController>(scenario.timeline[step].action))
      add_later_controller(scenario, step);
    const auto* added = std::get_if<scenario::AddBroker>(&scenario.timeline[step].action);
    if (added == nullptr) continue;
    const SiteId site = scenario::site_of(scenario, scenario.timeline[step]);
    NodeInfo node{.name = numbered(name_of(site), "broker-", added->id),
                  .broker = added->id,
                  .index = step,
                  .added = true,
                  .site = site};
    if (scenario.at(site).uses_zookeeper()) node.controller = added->id;
    sites_[raw(site)].brokers.emplace(added->id, add_node(std::move(node), added->rack));
  }
}

void Layout::add_real_clients(const scenario::Scenario& scenario) {
  for (std::size_t index = 0; index < scenario.real_clients.size(); ++index) {
    const scenario::RealClient& client = scenario.real_clients[index];
    NodeInfo node{.name = client.name, .kind = NodeKind::real, .index = index};
    if (client.consumes && client.group) node.group = group_named(*client.group);
    add_node(std::move(node), client.rack);
  }
}

void Layout::add_first_servers(MetadataImage& image, const scenario::Scenario& scenario,
                               SiteId site) const {
  const scenario::Cluster& cluster = scenario.at(site);
  const SupportedFeatures common = supported_by(scenario, scenario.release_of(site), cluster.mode);
  const auto supports = [&](NodeId server) {
    const std::optional<Release>& own = server_of(scenario, node(server)).kafka;
    return own ? supported_by(scenario, *own, cluster.mode) : common;
  };
  for (const auto& [id, address] : brokers(site)) {
    image.end_offset += 1;
    image.brokers[id] = {.id = id,
                         .epoch = BrokerEpoch{image.end_offset.value},
                         .rack = node(address).rack,
                         .fenced = false,
                         .supports = supports(address)};
  }
  image.end_offset += 1;
  if (cluster.uses_zookeeper()) return;
  Controllers controllers;
  for (const NodeId voter : voters(site))
    controllers.push_back({voter, node(voter).controller.value(), {}, supports(voter)});
  image.controllers = std::make_shared<const Controllers>(std::move(controllers));
  image.features = first_features(scenario, site);
  if (image.features[Feature::kraft] > 0) image.voters = image.controllers;
}

MetadataImage Layout::first_metadata(const scenario::Scenario& scenario,
                                     const scenario::Inventory& inventory, SiteId site) const {
  const Rules rules = scenario::rules_of(scenario, site);
  const scenario::Cluster& cluster = scenario.at(site);
  MetadataImage image{.client_quotas = first_quotas(cluster)};
  add_first_servers(image, scenario, site);
  std::vector<BrokerRegistration> registrations;
  for (auto& [id, registration] : image.brokers) {
    if (rules.directory_ids)
      registration.directories.online = sim::first_volumes(cluster.disk.volumes);
    registrations.push_back(registration);
  }

  // With eligible leader replicas the first controller writes its own min.insync.replicas into
  // the metadata, where it beats the brokers' files (ActivationRecordsGenerator).
  if (rules.eligible_leader_replicas) {
    const std::int32_t min_isr = settings_of(scenario, node(first_active_controller(site)))
                                     .topic_defaults.min_insync_replicas;
    image.broker_configs[std::nullopt] = std::make_shared<const DynamicConfig>(
        dynamic_config(Scope::server, {{keys::min_insync_replicas, std::to_string(min_isr)}}));
  }

  const sim::Random placement = sim::Random{scenario.seed}.stream("placement");
  for (const scenario::Topic& topic : inventory.first_topics) {
    const TopicId id = topic_named(topic.name);
    if (site_of(id) != site) continue;
    Config config;
    if (names(site)->is_internal(id))
      config = internal_topic_config(names()->of(id).name,
                                     settings_of(scenario, node(brokers(site).begin()->second)));
    scenario::put_entries(config, topic.config);
    add_topic(image, id, names()->of(id), config,
              assign(topic, registrations, rules, placement.stream(topic.name)));
  }
  if (rules.directory_ids && cluster.disk.volumes > 1)
    assign_directories(image, cluster.disk.volumes);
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
