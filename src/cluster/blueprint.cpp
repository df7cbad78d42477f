#include "cluster/blueprint.hpp"

#include <algorithm>

#include "scenario/settings.hpp"

namespace highwater::cluster {
namespace {

using scenario::Scenario;

BrokerList bootstrap_list(const Layout& layout, const std::vector<BrokerId>& named) {
  BrokerList list(named.begin(), named.end());
  if (named.empty()) {
    for (const auto& [id, node] : layout.brokers()) list.push_back(id);
  }
  return list;
}

SmallVector<TopicId, 4> topic_ids(const Layout& layout, const std::vector<std::string>& names) {
  SmallVector<TopicId, 4> ids;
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
  broker::ServerSetup setup{
      .member = {.voters = layout.voters(), .settings = settings, .rules = rules_of(scenario)},
      .service_times = scenario.cluster.service_time,
      .startup_time = scenario.cluster.startup_time};
  if (node.broker) setup.member.broker = {.id = *node.broker, .rack = node.rack};
  return setup;
}

NodeSetup producer_setup(const Scenario& scenario, const Layout& layout,
                         const scenario::Producer& producer) {
  const Duration until = std::min(producer.until.value_or(forever), scenario.duration);
  return std::make_shared<const client::ProducerSetup>(client::ProducerSetup{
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
                   .partition = producer.partition},
      .settings = settings_of(scenario, producer)});
}

NodeSetup consumer_setup(const Scenario& scenario, const Layout& layout,
                         const scenario::Consumer& consumer) {
  return std::make_shared<const client::ConsumerSetup>(
      client::ConsumerSetup{.bootstrap = bootstrap_list(layout, consumer.bootstrap),
                            .topics = topic_ids(layout, consumer.topics),
                            .processing_time = consumer.processing_time,
                            .poll_end_offsets = consumer.poll_end_offsets,
                            .settings = settings_of(scenario, consumer)});
}

// The smallest write there can be, tried until it gets through.
NodeSetup probe_setup(const Scenario& scenario, const Layout& layout) {
  scenario::Producer probe;
  for (const scenario::Topic& topic : scenario.topics) probe.topics.push_back(topic.name);
  probe.records_per_million_seconds = 0;
  probe.record_size = 1;
  probe.config = {{"enable.idempotence", "false"},
                  {"linger.ms", "0"},
                  {"batch.size", "0"},
                  {"max.block.ms", "2147483647"},
                  {"delivery.timeout.ms", "2147483647"}};
  return producer_setup(scenario, layout, probe);
}

// Servers' files may disagree. The promise then rests on the weakest of them.
audit::Terms terms_of(TopicId topic, const Layout& layout, const std::vector<NodeSetup>& setups) {
  audit::Terms terms{.min_insync_replicas = std::numeric_limits<std::int32_t>::max()};
  for (const NodeId node : layout.nodes_of(NodeKind::server)) {
    const ServerSettings& own = *std::get<broker::ServerSetup>(setups[raw(node)]).member.settings;
    const TopicSettings settings = layout.metadata()->settings_of(topic, own.topic_defaults);
    if (layout.node(node).broker) {
      terms.min_insync_replicas = std::min(terms.min_insync_replicas, settings.min_insync_replicas);
    }
    terms.unclean_leader_election |= settings.unclean_leader_election;
  }
  return terms;
}

audit::Charter draw_charter(const Layout& layout, const std::vector<NodeSetup>& setups) {
  audit::Charter charter{.metadata = layout.metadata(),
                         .brokers = layout.brokers(),
                         .voters = layout.voters(),
                         .node_count = layout.nodes().size()};
  for (const NodeId node : layout.nodes_of(NodeKind::producer)) {
    const auto& setup = std::get<std::shared_ptr<const client::ProducerSetup>>(setups[raw(node)]);
    charter.producers.emplace(node, setup->settings.acks);
  }
  for (std::uint32_t topic = 0; topic < layout.metadata()->topics.size(); ++topic) {
    charter.terms.push_back(terms_of(TopicId{topic}, layout, setups));
  }
  return charter;
}

}  // namespace

Blueprint::Blueprint(Scenario valid_scenario)
    : scenario(std::move(valid_scenario)), layout(std::make_shared<const Layout>(scenario)) {
  std::shared_ptr<const ServerSettings> common;
  for (const NodeInfo& node : layout->nodes()) {
    switch (node.kind) {
      case NodeKind::server:
        setups.emplace_back(server_setup(scenario, *layout, node, common));
        break;
      case NodeKind::producer:
        setups.push_back(producer_setup(scenario, *layout, scenario.producers[node.index]));
        break;
      case NodeKind::consumer:
        setups.push_back(consumer_setup(scenario, *layout, scenario.consumers[node.index]));
        break;
      case NodeKind::admin:
        setups.emplace_back(std::make_shared<const client::AdminSetup>(
            client::AdminSetup{bootstrap_list(*layout, {}), admin_settings_of(scenario)}));
        break;
      case NodeKind::probe: setups.push_back(probe_setup(scenario, *layout)); break;
    }
  }
  charter = draw_charter(*layout, setups);
}

}  // namespace highwater::cluster
