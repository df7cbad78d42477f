#include "run/node_setups.hpp"

#include <algorithm>

#include "kafka/config/catalogue.hpp"
#include "kafka/config/keys.hpp"
#include "run/mirror_setup.hpp"
#include "run/server_setup.hpp"
#include "scenario/limits.hpp"
#include "scenario/settings.hpp"
#include "scenario/sites.hpp"

namespace highwater::cluster {
namespace {

std::optional<std::string_view> instance_of(const scenario::Scenario& servers,
                                            const scenario::Consumer& consumer) {
  constexpr std::string_view key = keys::group_instance_id;
  return span_of(Scope::consumer, key).includes(servers.kafka)
             ? scenario::value_in(consumer.config, key)
             : std::nullopt;
}

std::uint32_t place_in(const std::vector<std::string>& sorted, std::string_view name) {
  return static_cast<std::uint32_t>(std::lower_bound(sorted.begin(), sorted.end(), name) -
                                    sorted.begin());
}

apps::ManualCommit manual_commit_of(const scenario::Consumer& consumer) {
  const scenario::Commit commit = commit_of(consumer);
  if (commit == scenario::Commit::before_processing) return apps::ManualCommit::before_processing;
  return commit == scenario::Commit::after_processing ? apps::ManualCommit::after_processing
                                                      : apps::ManualCommit::never;
}

BrokerList bootstrap_list(const Layout& layout, SiteId site, const scenario::Client& client) {
  if (client.bootstrap.empty()) return first_brokers(layout, site);
  return {client.bootstrap.begin(), client.bootstrap.end()};
}

}  // namespace

BrokerList first_brokers(const Layout& layout, SiteId site) {
  BrokerList list;
  for (const auto& [id, registration] : layout.metadata(site)->brokers) list.push_back(id);
  return list;
}

SetupMaker::SetupMaker(const scenario::Scenario& scenario, const scenario::Inventory& inventory,
                       const Layout& layout, SiteId site)
    : scenario_(&scenario),
      inventory_(&inventory),
      layout_(&layout),
      site_(site),
      servers_(servers_of(scenario, site)) {
  for (const scenario::Consumer& consumer : scenario.consumers) {
    client_ids_.push_back(consumer.name + "-");
    if (const auto instance = instance_of(servers_, consumer))
      instance_ids_.emplace_back(*instance);
  }
  std::ranges::sort(client_ids_);
  std::ranges::sort(instance_ids_);
}

NodeSetup SetupMaker::setup_of(const NodeInfo& node) {
  switch (node.kind) {
    case NodeKind::server: return server_setup(node);
    case NodeKind::producer: return producer_setup(scenario_->producers[node.index], servers_);
    case NodeKind::consumer: return consumer_setup(scenario_->consumers[node.index]);
    case NodeKind::mirror:
      return std::make_shared<const mirror::MirrorSetup>(
          mirror_setup(*scenario_, *inventory_, *layout_, inventory_->flows[node.index]));
    case NodeKind::admin:
      return std::make_shared<const client::AdminSetup>(
          client::AdminSetup{first_brokers(*layout_, site_), admin_settings_of(servers_)});
    case NodeKind::real: return RelaySetup{};
    case NodeKind::probe: break;
  }
  return probe_setup();
}

// It keeps its library. A producer writes to the topics of the same names. A consumer reads all
// that has the same origin as before, as it would by a pattern, and so creates no topic.
template <class Client>
Client SetupMaker::moved_here(Client client) const {
  const Release own = scenario_->release_of(site_of(*scenario_, client));
  if (client.library == Library::java && !client.version && own != servers_.kafka)
    client.version = name_of(own);
  client.bootstrap.clear();
  const std::string& cluster = layout_->name_of(site_);
  if constexpr (std::is_same_v<Client, scenario::Consumer>) {
    client.topics = inventory_->kin_on(cluster, client.topics);
  } else {
    for (std::string& topic : client.topics)
      topic = scenario::qualified(cluster, scenario::bare_name(topic));
  }
  return client;
}

NodeSetup SetupMaker::moved_setup_of(const NodeInfo& client) const {
  return client.kind == NodeKind::producer
             ? producer_setup(moved_here(scenario_->producers[client.index]), servers_)
             : consumer_setup(moved_here(scenario_->consumers[client.index]));
}

TopicList SetupMaker::topic_ids(const std::vector<std::string>& names) const {
  TopicList ids;
  for (const std::string& name : names) ids.push_back(layout_->topic_named(name));
  return ids;
}

NodeSetup SetupMaker::server_setup(const NodeInfo& node) {
  const scenario::Server& server = server_of(*scenario_, node);
  const bool is_plain = server.config.empty() && !server.kafka;
  std::shared_ptr<const ServerSettings> settings = is_plain ? common_ : nullptr;
  if (!settings) settings = std::make_shared<const ServerSettings>(settings_of(servers_, server));
  if (is_plain) common_ = settings;
  return cluster::server_setup(servers_, *layout_, node, server, std::move(settings));
}

NodeSetup SetupMaker::producer_setup(const scenario::Producer& producer,
                                     const scenario::Scenario& servers) const {
  // While a run is served, nobody knows when it will end.
  const Duration end =
      scenario_->recording ? Duration{scenario::limits::microseconds.most} : servers.duration;
  const Duration until = std::min(producer.until.value_or(forever), end);
  const scenario::TransactionShape transaction =
      producer.transaction.value_or(scenario::TransactionShape{});
  return std::make_shared<const apps::ProducerAppSetup>(apps::ProducerAppSetup{
      .bootstrap = bootstrap_list(*layout_, site_, producer),
      .workload = {.topics = topic_ids(producer.topics),
                   .records_per_million_seconds = producer.records_per_million_seconds,
                   .from = time_zero + producer.from,
                   .until = time_zero + until,
                   .records = producer.records.value_or(unlimited),
                   .record_size = producer.record_size,
                   .compressed_percent = producer.compression_percent,
                   .sync = producer.sync,
                   .keys = producer.keys,
                   .partition = producer.partition,
                   .may_create_topics = true,
                   .records_per_transaction = transaction.records,
                   .abort_every = transaction.abort_every.value_or(unlimited)},
      .settings = producer_settings(producer, servers)});
}

ProducerSettings SetupMaker::producer_settings(const scenario::Producer& producer,
                                               const scenario::Scenario& servers) const {
  ProducerSettings settings = settings_of(servers, producer);
  // One that dials for each attempt has to look at a leader that it has no connection to.
  settings.remembers_holds =
      servers.experiment.remembers_holds && !settings.habits.dials_per_attempt;
  // A release without transactions has none in its inventory.
  if (const auto id = transactional_id_of(producer);
      id && settings.idempotent && contains(inventory_->transactional_ids, *id))
    settings.transactional_id = inventory_->transactional_id(*id);
  return settings;
}

apps::OutputSetup SetupMaker::output_setup(const scenario::Producer& producer) const {
  apps::OutputSetup setup{bootstrap_list(*layout_, site_, producer),
                          layout_->topic_named(producer.topics[0]), producer.record_size,
                          producer_settings(producer, servers_), layout_->probe(site_)};
  setup.settings.has_callbacks = true;
  return setup;
}

client::GroupSetup SetupMaker::group_setup(const scenario::Consumer& consumer) const {
  client::GroupSetup setup{
      .id = layout_->group_named(scenario::qualified(layout_->name_of(site_), *group_of(consumer))),
      .client_order = place_in(client_ids_, consumer.name + "-")};
  if (const auto instance = instance_of(servers_, consumer))
    setup.instance = InstanceId{place_in(instance_ids_, *instance)};
  return setup;
}

NodeSetup SetupMaker::consumer_setup(const scenario::Consumer& consumer) const {
  const std::string rack = scenario::qualified(
      layout_->name_of(site_), scenario::value_in(consumer.config, keys::client_rack).value_or(""));
  apps::ConsumerAppSetup setup{.consumer = {.bootstrap = bootstrap_list(*layout_, site_, consumer),
                                            .topics = topic_ids(consumer.topics),
                                            .settings = settings_of(servers_, consumer),
                                            .rack = layout_->rack_named(rack)},
                               .processing_time = consumer.processing_time,
                               .poll_end_offsets = consumer.poll_end_offsets,
                               .manual_commit = manual_commit_of(consumer)};
  if (site_of(*scenario_, consumer) != site_) setup.consumer.settings.allow_auto_create = false;
  if (group_of(consumer)) setup.consumer.group = group_setup(consumer);
  if (consumer.output) setup.output = output_setup(producer_of(consumer));
  return std::make_shared<const apps::ConsumerAppSetup>(std::move(setup));
}

// The smallest write there can be, tried until it gets through, by the latest client.
NodeSetup SetupMaker::probe_setup() const {
  scenario::Producer probe;
  const Names& names = *layout_->names(site_);
  for (TopicId id{}; raw(id) < names.topics.size(); id = next(id)) {
    if (layout_->site_of(id) == site_ && !names.is_internal(id))
      probe.topics.push_back(layout_->name_of(id));
  }
  probe.records_per_million_seconds = 0;
  probe.record_size = 1;
  probe.config = {{keys::enable_idempotence, "false"},
                  {keys::linger_ms, "0"},
                  {keys::batch_size, "0"},
                  {keys::max_block_ms, "2147483647"},
                  {keys::delivery_timeout_ms, "2147483647"}};
  for (const auto& [id, node] : layout_->brokers(site_)) probe.bootstrap.push_back(id);
  auto setup = *std::get<std::shared_ptr<const apps::ProducerAppSetup>>(
      producer_setup(probe, {.duration = scenario_->duration}));
  setup.workload.may_create_topics = false;
  setup.settings.client.versions = {};
  return std::make_shared<const apps::ProducerAppSetup>(std::move(setup));
}

}  // namespace highwater::cluster
