#include "run/blueprint.hpp"

#include <algorithm>

#include "kafka/config/catalogue.hpp"
#include "kafka/config/keys.hpp"
#include "scenario/settings.hpp"

namespace highwater::cluster {
namespace {

using scenario::Scenario;

BrokerList bootstrap_list(const Layout& layout, const std::vector<BrokerId>& named) {
  BrokerList list(named.begin(), named.end());
  if (named.empty()) {
    for (const auto& [id, node] : layout.metadata()->brokers) list.push_back(id);
  }
  return list;
}

TopicList topic_ids(const Layout& layout, const std::vector<std::string>& names) {
  TopicList ids;
  for (const std::string& name : names) ids.push_back(layout.topic_named(name));
  return ids;
}

// Servers without a config of their own share one copy of the settings.
broker::ServerSetup server_setup(const Scenario& scenario, const Layout& layout,
                                 const NodeInfo& node,
                                 std::shared_ptr<const ServerSettings>& common) {
  const scenario::Server& server = server_of(scenario, node);
  std::shared_ptr<const ServerSettings> settings = server.config.empty() ? common : nullptr;
  if (!settings) settings = std::make_shared<const ServerSettings>(settings_of(scenario, server));
  if (server.config.empty()) common = settings;
  broker::ServerSetup setup{.member = {.voters = layout.voters(),
                                       .settings = settings,
                                       .rules = rules_of(scenario),
                                       .zookeeper_tick = scenario.cluster.zookeeper_tick},
                            .service_times = scenario.cluster.service_time,
                            .startup_time = scenario.cluster.startup_time,
                            .skips_idle_fetches = scenario.experiment.skips_idle_fetches};
  if (node.broker) setup.member.broker = {.id = *node.broker, .rack = node.rack};
  return setup;
}

NodeSetup producer_setup(const Scenario& scenario, const Layout& layout,
                         const scenario::Producer& producer, bool may_create_topics = true) {
  const Duration until = std::min(producer.until.value_or(forever), scenario.duration);
  return std::make_shared<const apps::ProducerAppSetup>(apps::ProducerAppSetup{
      .bootstrap = bootstrap_list(layout, producer.bootstrap),
      .workload = {.topics = topic_ids(layout, producer.topics),
                   .records_per_million_seconds = producer.records_per_million_seconds,
                   .from = time_zero + producer.from,
                   .until = time_zero + until,
                   .records = producer.records.value_or(unlimited),
                   .record_size = producer.record_size,
                   .compressed_percent = producer.compression_percent,
                   .sync = producer.sync,
                   .keys = producer.keys,
                   .partition = producer.partition,
                   .may_create_topics = may_create_topics},
      .settings = settings_of(scenario, producer)});
}

// Assignors go by the order of member ids and instance ids. A member id begins with the client.id,
// which is taken to be the consumer's name.
class MemberOrder {
 public:
  explicit MemberOrder(const Scenario& scenario) : release_(scenario.kafka) {
    for (const scenario::Consumer& consumer : scenario.consumers) {
      clients_.push_back(consumer.name + "-");
      if (const auto instance = instance_of(consumer)) instances_.emplace_back(*instance);
    }
    std::ranges::sort(clients_);
    std::ranges::sort(instances_);
  }

  [[nodiscard]] client::GroupSetup setup_of(const scenario::Consumer& consumer,
                                            GroupId group) const {
    client::GroupSetup setup{.id = group, .client_order = place_in(clients_, consumer.name + "-")};
    if (const auto instance = instance_of(consumer))
      setup.instance = InstanceId{place_in(instances_, *instance)};
    return setup;
  }

 private:
  [[nodiscard]] std::optional<std::string_view> instance_of(
      const scenario::Consumer& consumer) const {
    constexpr std::string_view key = keys::group_instance_id;
    return span_of(Scope::consumer, key).includes(release_)
               ? scenario::value_in(consumer.config, key)
               : std::nullopt;
  }
  static std::uint32_t place_in(const std::vector<std::string>& sorted, std::string_view name) {
    return static_cast<std::uint32_t>(std::lower_bound(sorted.begin(), sorted.end(), name) -
                                      sorted.begin());
  }

  Release release_;
  std::vector<std::string> clients_;
  std::vector<std::string> instances_;
};

apps::ManualCommit manual_commit_of(const scenario::Consumer& consumer) {
  const scenario::Commit commit = commit_of(consumer);
  if (commit == scenario::Commit::before_processing) return apps::ManualCommit::before_processing;
  return commit == scenario::Commit::after_processing ? apps::ManualCommit::after_processing
                                                      : apps::ManualCommit::never;
}

NodeSetup consumer_setup(const Scenario& scenario, const Layout& layout, const NodeInfo& node,
                         const MemberOrder& order) {
  const scenario::Consumer& consumer = scenario.consumers[node.index];
  const std::string rack{scenario::value_in(consumer.config, keys::client_rack).value_or("")};
  apps::ConsumerAppSetup setup{.consumer = {.bootstrap = bootstrap_list(layout, consumer.bootstrap),
                                            .topics = topic_ids(layout, consumer.topics),
                                            .settings = settings_of(scenario, consumer),
                                            .rack = layout.rack_named(rack)},
                               .processing_time = consumer.processing_time,
                               .poll_end_offsets = consumer.poll_end_offsets,
                               .manual_commit = manual_commit_of(consumer)};
  if (node.group) setup.consumer.group = order.setup_of(consumer, *node.group);
  return std::make_shared<const apps::ConsumerAppSetup>(std::move(setup));
}

// The smallest write there can be, tried until it gets through, by the latest client.
NodeSetup probe_setup(const Scenario& scenario, const Layout& layout) {
  scenario::Producer probe;
  for (const Names::Topic& topic : layout.names()->topics) {
    if (topic.name != offsets_topic_name) probe.topics.push_back(topic.name);
  }
  probe.records_per_million_seconds = 0;
  probe.record_size = 1;
  probe.config = {{keys::enable_idempotence, "false"},
                  {keys::linger_ms, "0"},
                  {keys::batch_size, "0"},
                  {keys::max_block_ms, "2147483647"},
                  {keys::delivery_timeout_ms, "2147483647"}};
  return producer_setup({.duration = scenario.duration}, layout, probe, false);
}

audit::AuditSetup audit_setup_of(const Layout& layout, const Rules& rules,
                                 const std::vector<NodeSetup>& setups) {
  audit::AuditSetup audit_setup{.cluster = {.mode = rules.mode,
                                            .metadata = layout.metadata(),
                                            .brokers = layout.brokers(),
                                            .voters = layout.voters(),
                                            .names = layout.names()},
                                .controller_writes_isrs = rules.alter_partition,
                                .node_count = layout.nodes().size()};
  for (const NodeId node : layout.nodes_of(NodeKind::producer)) {
    const auto& setup = std::get<std::shared_ptr<const apps::ProducerAppSetup>>(setups[raw(node)]);
    audit_setup.producers.emplace(node, setup->settings.acks);
  }
  for (const NodeId node : layout.nodes_of(NodeKind::consumer)) {
    const auto& app = std::get<std::shared_ptr<const apps::ConsumerAppSetup>>(setups[raw(node)]);
    if (const auto& group = app->consumer.group)
      audit_setup.members[node] = {group->id,
                                   app->manual_commit == apps::ManualCommit::before_processing ||
                                       app->consumer.settings.group.commits_in_background};
  }
  for (const NodeId node : layout.nodes_of(NodeKind::server)) {
    const ServerSettings& own = *std::get<broker::ServerSetup>(setups[raw(node)]).member.settings;
    audit_setup.cluster.files.push_back({layout.node(node).broker, own.topic_defaults});
  }
  return audit_setup;
}

}  // namespace

Blueprint::Blueprint(Scenario valid_scenario)
    : scenario(std::move(valid_scenario)), layout(std::make_shared<const Layout>(scenario)) {
  std::shared_ptr<const ServerSettings> common;
  const MemberOrder order{scenario};
  for (const NodeInfo& node : layout->nodes()) {
    switch (node.kind) {
      case NodeKind::server:
        setups.emplace_back(server_setup(scenario, *layout, node, common));
        break;
      case NodeKind::producer:
        setups.push_back(producer_setup(scenario, *layout, scenario.producers[node.index]));
        break;
      case NodeKind::consumer:
        setups.push_back(consumer_setup(scenario, *layout, node, order));
        break;
      case NodeKind::admin:
        setups.emplace_back(std::make_shared<const client::AdminSetup>(
            client::AdminSetup{bootstrap_list(*layout, {}), admin_settings_of(scenario)}));
        break;
      case NodeKind::probe: setups.push_back(probe_setup(scenario, *layout)); break;
    }
  }
  audit_setup = audit_setup_of(*layout, rules_of(scenario), setups);
}

}  // namespace highwater::cluster
