#include "run/mirror_setup.hpp"

#include <algorithm>

#include "kafka/config/keys.hpp"
#include "run/node_setups.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"

namespace highwater::cluster {
namespace {

using scenario::Flow;

// A client of the mirror's own release, for one of its clusters.
template <class Client>
auto mirror_client(const scenario::Scenario& servers, const Flow& flow, Config config) {
  Client client;
  client.version = name_of(flow.kafka);
  client.config = std::move(config);
  return settings_of(servers, client);
}

ProducerSettings mirror_producer(const scenario::Scenario& servers, const Flow& flow,
                                 const Config& config) {
  ProducerSettings settings = mirror_client<scenario::Producer>(
      servers, flow, mirror_client_config(Scope::producer, config));
  settings.max_block = forever;
  settings.has_callbacks = true;
  return settings;
}

// Before KAFKA-12361, a Connect worker's producers waited for an answer as long as for delivery.
ProducerSettings copying_producer(const scenario::Scenario& servers, const Flow& flow,
                                  const Config& config, const Rules& rules) {
  ProducerSettings settings = mirror_producer(servers, flow, config);
  if (!rules.copies_time_out &&
      !scenario::value_in(mirror_client_config(Scope::producer, config), keys::request_timeout_ms))
    settings.client.connection.request_timeout = std::chrono::milliseconds{2'147'483'647};
  return settings;
}

ConsumerSettings mirror_consumer(const scenario::Scenario& servers, const Flow& flow,
                                 const Config& config) {
  ConsumerSettings settings = mirror_client<scenario::Consumer>(
      servers, flow, mirror_client_config(Scope::consumer, config));
  settings.allow_auto_create = false;
  return settings;
}

mirror::Side side_of(const scenario::Scenario& servers, const Layout& layout, const Flow& flow,
                     SiteId site) {
  return {.site = site,
          .admin = {first_brokers(layout, site), admin_settings_of(servers)},
          .reader = mirror_consumer(servers, flow, {}),
          .writer = mirror_producer(servers, flow, {})};
}

// DistributedConfig
client::ConsumerSetup worker_of(const mirror::Side& target, const Layout& layout,
                                const Flow& flow) {
  client::ConsumerSetup worker{.bootstrap = target.admin.bootstrap,
                               .settings = target.reader,
                               .group = {{.id = layout.group_named(flow.worker_group)}}};
  GroupSettings& group = worker.settings.group;
  group.session_timeout = flow.settings.worker_session_timeout;
  group.heartbeat_interval = flow.settings.worker_heartbeat_interval;
  group.max_poll_interval = std::max<Duration>(1min, 2 * group.heartbeat_interval);
  return worker;
}

// Records carry no size, so a copy has the average of those that can come to its topic.
client::RecordShape shape_of(const scenario::Scenario& scenario,
                             const scenario::Inventory& inventory, const std::string& topic) {
  constexpr Bytes heartbeat_bytes = 40;
  const auto is_kin = [&](const std::string& written) {
    return inventory.original_of(written) == inventory.original_of(topic);
  };
  __extension__ using Wide = __int128;
  Wide weights = 0;
  Wide bytes = 0;
  Wide percents = 0;
  for (const scenario::Producer& producer : scenario.producers) {
    if (std::ranges::none_of(producer.topics, is_kin)) continue;
    const Wide weight = producer.records_per_million_seconds / std::ssize(producer.topics) + 1;
    weights += weight;
    bytes += weight * producer.record_size;
    percents += weight * producer.compression_percent;
  }
  if (weights == 0) return {heartbeat_bytes};
  return {static_cast<Bytes>(bytes / weights), static_cast<std::int32_t>(percents / weights)};
}

std::vector<std::string> topic_keys_set_in(const scenario::Cluster& cluster) {
  std::vector<std::string> set;
  for (const ConfigKey& key : modelled_keys()) {
    const auto is_set = [&](std::string_view synonym) {
      return scenario::value_in(cluster.config, synonym).has_value();
    };
    if (std::ranges::any_of(split(key.synonyms, " "), is_set)) set.emplace_back(key.name);
  }
  return set;
}

void add_topics(mirror::MirrorSetup& setup, const scenario::Scenario& scenario,
                const scenario::Inventory& inventory, const Layout& layout, const Flow& flow) {
  for (const auto& [source, remote] : flow.copies) {
    const TopicId id = layout.topic_named(source);
    client::RecordShape shape = shape_of(scenario, inventory, source);
    shape.size = std::min(shape.size, setup.producer.buffer_memory / 2);  // see `oversized`
    setup.topics.push_back({id, layout.topic_named(remote), shape});
    const Topic* first = layout.metadata(flow.source)->find(id);
    setup.first_partitions.push_back(
        first != nullptr ? static_cast<std::int32_t>(first->partitions.size()) : 0);
  }
  const auto own = [&](const Flow::Own& each) {
    const TopicId id = layout.topic_named(each.topic);
    return mirror::OwnTopic{layout.site_of(id), id, layout.names()->of(id).partitions.front(),
                            each.replication_factor};
  };
  setup.offsets = own(flow.offsets);
  setup.offset_syncs = own(flow.offset_syncs);
  setup.checkpoints = own(flow.checkpoints);
  std::ranges::transform(flow.heartbeats, std::back_inserter(setup.heartbeats), own);
}

// Those of the consumers that begin on the source, or may come to it.
void add_groups(mirror::MirrorSetup& setup, const scenario::Inventory& inventory,
                const Layout& layout, const Flow& flow) {
  for (const std::string& name : inventory.groups) {
    const GroupId id = layout.group_named(name);
    const std::string bare{scenario::bare_name(name)};
    if (layout.site_of(id) == flow.source && !layout.is_bookkeeping(id) &&
        flow.settings.groups.passes(bare))
      setup.groups.push_back({id, layout.group_named(scenario::qualified(flow.to, bare))});
  }
}

}  // namespace

mirror::MirrorSetup mirror_setup(const scenario::Scenario& scenario,
                                 const scenario::Inventory& inventory, const Layout& layout,
                                 const Flow& flow) {
  const scenario::Scenario source = servers_of(scenario, flow.source);
  const scenario::Scenario target = servers_of(scenario, flow.target);
  const Config& config = scenario.mirrors[flow.mirror].config;
  mirror::MirrorSetup setup{
      .settings = flow.settings,
      .rules = rules_of(scenario, flow.kafka, default_mode(flow.kafka)),
      .source = side_of(source, layout, flow, flow.source),
      .target = side_of(target, layout, flow, flow.target),
      .consumer = mirror_consumer(source, flow, config),
      .producer = copying_producer(target, flow, config,
                                   rules_of(scenario, flow.kafka, default_mode(flow.kafka))),
      .startup_time = scenario.at(flow.beside).startup_time,
      .is_established = flow.is_established,
      .remote_replication_factor = flow.remote_replication_factor,
      .set_in_source_files = topic_keys_set_in(source.cluster)};
  setup.producer.keeps_timestamps = true;
  for (const std::string& id : flow.transactional_ids())
    setup.transactional_ids.push_back(inventory.transactional_id(id));
  setup.worker = worker_of(setup.target, layout, flow);
  add_topics(setup, scenario, inventory, layout, flow);
  add_groups(setup, inventory, layout, flow);
  for (const NodeId node : layout.nodes_of(NodeKind::producer)) {
    const client::BatchSizes sizes{{scenario.producers[layout.node(node).index].record_size},
                                   setup.producer};
    if (sizes.upper_bound() >
        std::min(setup.producer.max_request_size, setup.producer.buffer_memory))
      setup.oversized.push_back(node);
  }
  return setup;
}

}  // namespace highwater::cluster
